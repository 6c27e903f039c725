import type { Box } from "../image/picture";
import type { Node } from "../models/layers";
import { cropField, type Field, totalFloats } from "./field";
import { lookUp, upsamplerInputs } from "./part";
import type { Progress } from "./progress";
import type { Routine } from "./routine";
import { type Fields, Stage, type Workspace } from "./stage";
import { grow } from "./tiles";

/** The host's memory for one block of a picture, in floats. It takes more than usual only to hold a whole tile. */
const BLOCK_FLOATS = { usual: 12 * 2 ** 20, most: 48 * 2 ** 20 };

/** A way to compute results for one block of a picture. */
export interface Method {
  /** The cells of context that a block needs around it. */
  margin: number;
  /** The side of a block, in cells. */
  blockSide: number;
  /** `picture` covers `keep` and its margin, as far as the whole picture does. */
  run(picture: Field, keep: Box, progress: Progress): Promise<Field[]>;
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** Runs the stages in turn, each over as much as the later ones need. */
export function inSequence({ network }: Workspace, stages: Stage[], outputs: Node[]): Method {
  const marginAfter = (index: number) => sum(stages.slice(index + 1).map((stage) => stage.overlap));
  const flops = sum(stages.map((stage) => stage.flops));
  const [first] = stages;
  // A block holds a whole number of the first stage's tiles, whose overlap costs most.
  const step = first.limit - 2 * first.overlap;
  const sideFor = (floats: number) =>
    Math.sqrt(floats / totalFloats(stages.flatMap((stage) => stage.layouts)));
  const longest = Math.min(Math.max(sideFor(BLOCK_FLOATS.usual), step), sideFor(BLOCK_FLOATS.most));
  return {
    margin: marginAfter(-1),
    blockSide: Math.max(step * Math.floor(longest / step) - 2 * marginAfter(0), Math.floor(longest / 2)),
    async run(picture, keep, progress) {
      const fields: Fields = new Map([[network.input, picture]]);
      for (const [index, stage] of stages.entries()) {
        await stage.run(
          fields,
          grow(keep, marginAfter(index), picture.box),
          progress.portion(stage.flops / flops),
        );
      }
      return outputs.map((node) => cropField(lookUp(fields, node), keep));
    },
  };
}

/** The stages that compute `outputs`: two where the network has an upsampler. `routine` runs the last. */
export function stagesFor(workspace: Workspace, outputs: Node[], routine?: Routine): Stage[] {
  const features = upsamplerInputs(outputs, workspace.layouts);
  if (features.length === 0) return [new Stage(workspace, outputs, [], routine)];
  const fine = outputs.filter((node) => lookUp(workspace.layouts, node).density > 1);
  const coarse = [...new Set([...features, ...outputs.filter((node) => !fine.includes(node))])];
  return [new Stage(workspace, coarse), new Stage(workspace, fine, coarse, routine)];
}

export const tiled = (workspace: Workspace, outputs: Node[], routine?: Routine): Method =>
  inSequence(workspace, stagesFor(workspace, outputs, routine), outputs);
