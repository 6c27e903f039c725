import { create } from "zustand";
import type { Cell, TableRequest } from "../worker/model-table-api";
import type { Activity } from "../worker/task";
import { createForTheTab } from "./for-the-tab";
import { type Cancellable, showingProgress } from "./long-work";
import { throughCrashes } from "./recovery";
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

/** A tab can keep about 5 MB. */
const MOST_KEPT_SCORES = 10_000;
const scoresIn = ({ cells }: ModelTable) =>
  cells.reduce((sum, { test }) => sum + (test?.images.length ?? 0), 0);

export const useModelTable = createForTheTab<{ table?: ModelTable }>(
  "table",
  {},
  {
    partialize: ({ table }) => (table && scoresIn(table) <= MOST_KEPT_SCORES ? { table } : {}),
  },
);

export const useScoring = create<{ scoring?: Cancellable }>(() => ({}));

export function scoreTable(request: TableRequest): Promise<void> {
  const cells: Cell[] = [];
  return showingProgress(
    "Loading the models",
    (scoring) => useScoring.setState({ scoring }),
    ({ signal, onEvent: report }) =>
      throughCrashes((onScored) => {
        const onEvent = (event: Activity | Cell) => {
          if ("activity" in event) return report(event);
          cells.push(event);
          useModelTable.setState({ table: { request, cells: [...cells] } });
          onScored();
        };
        return tableWorker.score({ ...request, from: cells.length }, { signal, onEvent });
      }, signal),
  );
}

export async function exportModelTable({ request, cells }: ModelTable, format: "csv" | "md"): Promise<void> {
  saveFile(`models.${format}`, await tableWorker.table({ ...request, cells, format }));
}
