import { dirname, join, parse } from "node:path";
import { type ExportFormat, exportModel, exportOptions } from "../../weights/export";
import type { WeightsFlags } from "../flags";
import { loadModel } from "../load-model";
import { extensionOf, type OutputFlags, Outputs } from "../output-files";
import { say } from "../progress";
import type { Report } from "../report";

const extensions: Record<ExportFormat, string> = {
  safetensors: "safetensors",
  chainner: "safetensors",
  onnx: "onnx",
  tfjs: "json",
};

export async function exportWeights(
  flags: WeightsFlags & OutputFlags & { format: ExportFormat },
): Promise<Report> {
  const { weights, format, out } = flags;
  const model = await loadModel(weights, flags.assume);
  const extension = extensionOf(out);
  const namesFile = extension === extensions[format];
  if (!namesFile && [...Object.values(extensions), "pth"].includes(extension)) {
    throw new Error(
      `The format ${format} is a .${extensions[format]} file, so --out cannot end in .${extension}.`,
    );
  }
  const { name } = parse(namesFile ? out : weights);
  const exported = exportModel(model, format, name);
  const placeOf = (file: string, index: number) =>
    namesFile ? (index === 0 ? out : join(dirname(out), file)) : join(out, file);
  const files = await new Outputs(flags, [weights]).write(
    exported.map((file, index) => [placeOf(file.name, index), file.bytes]),
  );
  const [{ exact, note, usage }] = exportOptions(model, name).filter((option) => option.format === format);
  if (note) say(note);
  const use = usage.replaceAll(exported[0].name, () => parse(files[0]).base);
  return {
    json: { files, exact, note },
    lines: [...files.map((file) => `Wrote ${file}`), "", ...use.split("\n")],
  };
}
