/**
 * All that the page may call. Each module exports functions of the form `(request, task: Task<Event>)`, and
 * loads on its first call. The page reaches one through `connect` in state/worker-client.ts.
 */
export const apis = {
  engine: () => import("./engine-api"),
  device: () => import("./device-api"),
  models: () => import("./models-api"),
  upscale: () => import("./upscale-api"),
  datasets: () => import("./datasets-api"),
  runs: () => import("./runs-api"),
  training: () => import("./training-api"),
  inspect: () => import("./inspect-api"),
  studies: () => import("./studies-api"),
  modelTable: () => import("./model-table-api"),
  addOns: () => import("./add-ons-api"),
};

export type ApiName = keyof typeof apis;
export type Api<Name extends ApiName> = Awaited<ReturnType<(typeof apis)[Name]>>;
