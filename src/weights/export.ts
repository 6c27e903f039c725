import { sideMultipleOf } from "../models/analysis";
import { canFold, foldModel } from "../models/fold";
import type { Weights } from "../models/parameters";
import { architectureOf, buildNetwork } from "../models/registry";
import type { Model } from "../models/spec";
import { WeightsError } from "./errors";
import { usages } from "./export-usage";
import { encodeModel, type ModelFile } from "./model-file";
import { encodeOnnx } from "./onnx";
import { encodeSafetensors } from "./safetensors";
import { encodeTfjs } from "./tfjs-graph";

export const exportFormats = ["safetensors", "chainner", "onnx", "tfjs"] as const;
export type ExportFormat = (typeof exportFormats)[number];

export interface ExportOption {
  format: ExportFormat;
  /** What the file is for. */
  tool: string;
  possible: boolean;
  /** Whether the file computes what the model does here. */
  exact: boolean;
  /** Why it is not possible or not exact, and what to use instead; or what the file asks of its input. */
  note?: string;
  /** The format to use where this one is not exact. */
  instead?: ExportFormat;
  /** A few lines of code that use the file. */
  usage: string;
}

export interface ExportedFile {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

const tools: Record<ExportFormat, string> = {
  safetensors: "SR Studio",
  chainner: "chaiNNer, ComfyUI and spandrel",
  onnx: "ONNX Runtime, and chaiNNer for any network",
  tfjs: "UpscalerJS and TensorFlow.js",
};

/** What each format can do for this model. `baseName` is the name that the usage code gives the file. */
export function exportOptions(model: ModelFile, baseName = "model"): ExportOption[] {
  const { spec } = asGraph(model);
  const sideMultiple = sideMultipleOf(buildNetwork(spec));
  const facts = { baseName: safeName(baseName), scale: spec.entry === "lr" ? spec.scale : 1, sideMultiple };
  const demands = [
    spec.entry !== "lr" && `${whyUnfolded(model)}, so give this file a picture of the output's size.`,
    sideMultiple > 1 && `The picture's sides must be multiples of ${sideMultiple}.`,
  ];
  const graphNote = demands.filter(Boolean).join(" ") || undefined;
  const caveats = {
    safetensors: {},
    chainner: chainnerCaveat(model),
    onnx: { note: graphNote },
    tfjs: { note: graphNote },
  };
  return exportFormats.map((format) => ({
    format,
    tool: tools[format],
    possible: true,
    exact: true,
    usage: usages[format](facts),
    ...caveats[format],
  }));
}

export function exportModel(model: ModelFile, format: ExportFormat, baseName: string): ExportedFile[] {
  const base = safeName(baseName);
  switch (format) {
    case "safetensors":
      return [{ name: `${base}.safetensors`, bytes: encodeModel(model) }];
    case "chainner": {
      const weights = forSpandrel(model);
      if (!weights) throw new WeightsError(chainnerCaveat(model).note);
      return [{ name: `${base}.chainner.safetensors`, bytes: encodeSafetensors(weights, { format: "pt" }) }];
    }
    case "onnx":
      return [{ name: `${base}.onnx`, bytes: encodeOnnx(asGraph(model)) }];
    case "tfjs": {
      const { description, data } = encodeTfjs(asGraph(model), `${base}.bin`);
      return [
        { name: `${base}.json`, bytes: description },
        { name: `${base}.bin`, bytes: data },
      ];
    }
  }
}

/** The name goes into paths, URLs and code. */
const safeName = (name: string): string =>
  name.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "-").replace(/^[.-]+|[.-]+$/g, "") || "model";

function whyUnfolded({ spec, training }: ModelFile): string | undefined {
  if (training?.sameSize && spec.scale > 1 && spec.entry !== "lr") {
    return "This model learnt from pairs of one size, such as RealSR's";
  }
  if (!canFold(spec)) return `This model takes a picture that is already enlarged ×${spec.scale} by bicubic`;
}

/** A graph can hold the desubpixel layer, so it is folded only where that loses nothing. */
const asGraph = (model: ModelFile): Model => (whyUnfolded(model) ? model : foldModel(model));

function forSpandrel(model: Model): Weights | undefined {
  const { name, settings, scale } = model.spec;
  if (!canFold(model.spec)) return undefined;
  return architectureOf(name).family.toSpandrel?.(foldModel(model).weights, settings, scale);
}

function chainnerCaveat(model: ModelFile): Partial<ExportOption> {
  const { family } = architectureOf(model.spec.name);
  const possible = forSpandrel(model) !== undefined;
  const unfolded = family.toSpandrel && whyUnfolded(model);
  if (possible && !unfolded) return {};
  const cause = unfolded
    ? `${unfolded}, and a file for chaiNNer's PyTorch nodes can only take small pictures.`
    : `chaiNNer's PyTorch nodes do not load ${family.title}${family.toSpandrel ? " at this scale or with these settings" : ""}.`;
  return {
    possible,
    exact: false,
    instead: "onnx",
    note: `${cause} Export ONNX, which is exact and which chaiNNer also runs.`,
  };
}
