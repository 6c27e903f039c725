import { selectItems } from "../../datasets/selection";
import { parseRecipe } from "../../recipe/parse";
import { checkData, type DataOptions } from "../open-data";
import type { Report } from "../report";
import { columns, counted } from "../text";

export async function inspect(paths: string[], flags: DataOptions): Promise<Report> {
  const { dataset } = await checkData(paths, flags);
  const { name, layout, scales, heldOut, warnings } = dataset;
  const scale = flags.scale ?? (scales.length === 1 ? scales[0] : null);
  const { items, skipped } =
    flags.scale === undefined
      ? { items: dataset.items, skipped: [] }
      : selectItems(dataset, parseRecipe({ scale, task: scale === 1 ? "restore" : "sr" }), "all");
  const problems = [...dataset.problems, ...skipped];
  const train = items.filter(({ split }) => split === "train").length;
  const validation = items.length - train;
  const paired = scales.length > 0;
  return {
    json: {
      items: items.length,
      paired,
      scale,
      scales,
      layout,
      train,
      validation,
      heldOut,
      problems,
      warnings,
    },
    lines: [
      ...problems.map(({ file, reason }) => `Skipped ${file}: ${reason}`),
      ...warnings.map(({ file, reason }) => `Check ${file}: ${reason}`),
      ...columns([
        ["Dataset", name],
        ["Layout", layout],
        ["Usable", `${counted(items.length, "picture")}; ${counted(problems.length, "file")} skipped`],
        ["LR pictures", paired ? `×${scales.join(", ×")}` : "none, so they are made from the HR pictures"],
        ["Split", `${train} to train on, ${validation} ${heldOut ? "held out " : ""}to validate on`],
      ]),
    ],
  };
}
