import { showFailure } from "../../state/toasts";
import { Button } from "../components/button";

export function ExportButtons({ onExport }: { onExport(format: "csv" | "md"): Promise<void> }) {
  return (
    <>
      <Button onPress={() => onExport("csv").catch(showFailure)}>Export CSV</Button>
      <Button onPress={() => onExport("md").catch(showFailure)}>Export Markdown</Button>
    </>
  );
}
