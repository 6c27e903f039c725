import { create } from "zustand";
import type { Cell, TableRequest } from "../worker/model-table-api";
import type { Activity } from "../worker/task";
import { stayAwake } from "./long-work";
import { saveFile } from "./save-file";
import { connect } from "./worker-client";

export const tableWorker = connect("modelTable", "compute");

export const useTableForm = create<TableRequest>(() => ({
  models: ["bundled/x4"],
  datasetIds: [],
  degradation: {},
  input: "lr",
  protocol: "usual",
  metrics: ["psnr", "ssim"],
  lpipsNet: "alex",
}));

export interface ModelTable {
  /** What the cells answer, however the form has changed since. */
  request: TableRequest;
  cells: Cell[];
}

export const useModelTable = create<{ table?: ModelTable; scoring?: Activity & { cancel(): void } }>(
  () => ({}),
);

export async function scoreTable(request: TableRequest): Promise<void> {
  const controller = new AbortController();
  const cells: Cell[] = [];
  const onEvent = (event: Activity | Cell) => {
    if ("activity" in event)
      return useModelTable.setState({ scoring: { ...event, cancel: () => controller.abort() } });
    cells.push(event);
    useModelTable.setState({ table: { request, cells: [...cells] } });
  };
  onEvent({ activity: "Loading the models", done: 0, total: 0 });
  try {
    await stayAwake(() => tableWorker.score(request, { signal: controller.signal, onEvent }));
  } finally {
    useModelTable.setState({ scoring: undefined });
  }
}

export async function exportModelTable({ request, cells }: ModelTable, format: "csv" | "md"): Promise<void> {
  saveFile(`models.${format}`, await tableWorker.table({ ...request, cells, format }));
}
