import type { PickedFile } from "../worker/task";
import { deliver } from "./inbox";
import { type ScreenName, useRoute } from "./route";

const PICTURE = /\.(png|jpe?g|jfif|webp|bmp|tiff?)$/i;
const WEIGHTS = /\.(safetensors|pth|pt|ckpt|onnx)$/i;
const RECIPE = /\.json$/i;

/** The screen that does the obvious thing with these files. */
function destinationOf(files: PickedFile[], current: ScreenName): ScreenName {
  const all = (kind: RegExp) => files.every(({ path }) => kind.test(path) && !path.includes("/"));
  if (all(WEIGHTS)) return "models";
  if (all(RECIPE)) return current === "compare" ? "compare" : "train";
  if (all(PICTURE) && current === "inspect") return "inspect";
  if (all(PICTURE) && files.length === 1) return "upscale";
  const hasPictures = files.some(({ path }) => PICTURE.test(path));
  return hasPictures && current === "upscale" ? "upscale" : "data";
}

/** Takes whatever was dropped or pasted, anywhere on the page. */
export async function receiveFiles(files: PickedFile[]): Promise<void> {
  if (files.length > 0) deliver(destinationOf(files, useRoute.getState().screen), files);
}
