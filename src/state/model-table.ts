import type { Cell, TableRequest } from "../worker/model-table-api";
import type { Activity } from "../worker/task";
import { createForTheTab } from "./for-the-tab";
import { type Cancellable, showingProgress } from "./long-work";
import { saveFile } from "./save-file";
import { connect } from "./worker-client";

export const tableWorker = connect("modelTable", "compute");

export const useTableForm = createForTheTab<TableRequest>("table-form", {
  models: ["bundled/x4"],
  datasetIds: [],
  degradation: {},
  input: "lr",
  protocol: "usual",
  metrics: ["psnr", "ssim"],
  lpipsNet: "alex",
});

export interface ModelTable {
  /** What the cells answer, however the form has changed since. */
  request: TableRequest;
  cells: Cell[];
}

export const useModelTable = createForTheTab<{ table?: ModelTable; scoring?: Cancellable }>(
  "table",
  {},
  {
    partialize: ({ table }) => ({ table }),
  },
);

export function scoreTable(request: TableRequest): Promise<void> {
  const cells: Cell[] = [];
  return showingProgress(
    "Loading the models",
    (scoring) => useModelTable.setState({ scoring }),
    ({ signal, onEvent: report }) => {
      const onEvent = (event: Activity | Cell) => {
        if ("activity" in event) return report(event);
        cells.push(event);
        useModelTable.setState({ table: { request, cells: [...cells] } });
      };
      return tableWorker.score(request, { signal, onEvent });
    },
  );
}

export async function exportModelTable({ request, cells }: ModelTable, format: "csv" | "md"): Promise<void> {
  saveFile(`models.${format}`, await tableWorker.table({ ...request, cells, format }));
}
