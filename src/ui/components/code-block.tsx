import "./code-block.css";
import { notify, showFailure } from "../../state/toasts";
import { Button } from "./button";

export function CodeBlock({ code }: { code: string }) {
  const copy = () => navigator.clipboard.writeText(code).then(() => notify("Copied."), showFailure);
  return (
    <div className="code-block">
      <pre>{code}</pre>
      {/* Plain HTTP has no clipboard. */}
      {isSecureContext && (
        <Button variant="quiet" onPress={copy}>
          Copy
        </Button>
      )}
    </div>
  );
}
