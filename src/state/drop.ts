import type { PickedFile } from "../worker/task";
import { keepAddOn } from "./add-ons";
import { deliver } from "./inbox";
import { type ScreenName, useRoute } from "./route";

const PICTURE = /\.(png|jpe?g|jfif|webp|bmp|tiff?)$/i;
const WEIGHTS = /\.(safetensors|pth|pt|ckpt|onnx)$/i;
const RECIPE = /\.json$/i;
const RUN = /\.srrun$/i;
const MAY_BE_ADD_ON = /^[^/]+\.(pth|safetensors|npz)$/i;

/** The screen that does the obvious thing with these files. */
function destinationOf(files: PickedFile[], current: ScreenName): ScreenName {
  const all = (kind: RegExp) => files.every(({ path }) => kind.test(path) && !path.includes("/"));
  if (all(WEIGHTS)) return "models";
  if (all(RUN)) return "train";
  if (all(RECIPE)) return current === "compare" ? "compare" : "train";
  if (all(PICTURE) && current === "inspect") return "inspect";
  if (all(PICTURE) && files.length === 1) return "upscale";
  const hasPictures = files.some(({ path }) => PICTURE.test(path));
  return hasPictures && current === "upscale" ? "upscale" : "data";
}

/** Takes whatever was dropped or pasted, anywhere on the page. */
export async function receiveFiles(files: PickedFile[]): Promise<void> {
  const { screen } = useRoute.getState();
  const rest: PickedFile[] = [];
  for (const picked of files) {
    if (!MAY_BE_ADD_ON.test(picked.path) || !(await keepAddOn(picked.file))) rest.push(picked);
  }
  if (rest.length > 0) deliver(destinationOf(rest, screen), rest);
}
