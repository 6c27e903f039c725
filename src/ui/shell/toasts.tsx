import { dismissToast, useToasts } from "../../state/toasts";
import { Button } from "../components/button";
import { Notice } from "../components/notice";

export function Toasts() {
  const toasts = useToasts((state) => state.toasts);
  return (
    // The attribute keeps the messages reachable while a dialog is open.
    <section className="toasts" aria-label="Messages" data-react-aria-top-layer>
      {toasts.map(({ id, tone, text }) => (
        <Notice
          key={id}
          tone={tone}
          actions={
            <Button variant="quiet" onPress={() => dismissToast(id)}>
              Dismiss
            </Button>
          }
        >
          {text}
        </Notice>
      ))}
    </section>
  );
}
