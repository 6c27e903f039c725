import { type ComponentType, lazy } from "react";
import type { ScreenName } from "../../state/route";

/** Each screen's code loads when it is first opened. */
export const screens: Record<ScreenName, { title: string; View: ComponentType }> = {
  data: { title: "Data", View: lazy(() => import("../data/data-screen")) },
  train: { title: "Train", View: lazy(() => import("../train/train-screen")) },
  compare: { title: "Compare", View: lazy(() => import("../compare/compare-screen")) },
  inspect: { title: "Inspect", View: lazy(() => import("../inspect/inspect-screen")) },
  upscale: { title: "Upscale", View: lazy(() => import("../upscale/upscale-screen")) },
  models: { title: "Models", View: lazy(() => import("../models/models-screen")) },
};
