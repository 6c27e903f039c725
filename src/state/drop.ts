// What becomes of files that are dropped or pasted anywhere on the page.
import type { PickedFile } from "../worker/task";
import { keepAddOn } from "./add-ons";
import { navigate, type ScreenName, useRoute } from "./route";
import { showFailure } from "./toasts";

const PICTURE = /\.(png|jpe?g|jfif|webp|bmp|tiff?)$/i;
const WEIGHTS = /\.(safetensors|pth|pt|ckpt|onnx)$/i;
const SETTINGS = /\.json$/i;
const RUN = /\.srrun$/i;
const MAY_BE_ADD_ON = /^[^/]+\.(pth|safetensors|npz)$/i;

interface Destination {
  /** Unset where only the file can tell. */
  screen?: ScreenName;
  /** Its code is not part of the first screen. */
  load(): Promise<(files: PickedFile[]) => void | Promise<void>>;
}

const destinations = {
  dataset: { screen: "data", load: async () => (await import("./dataset-import")).importDropped },
  weights: { screen: "models", load: async () => (await import("./model-import")).importModels },
  runs: { screen: "train", load: async () => (await import("./runs")).importRuns },
  settings: { load: async () => (await import("./settings-file")).openSettings },
  inspection: { screen: "inspect", load: async () => (await import("./inspect")).openPicture },
  upscaling: { screen: "upscale", load: async () => (await import("./upscale")).receivePictures },
} satisfies Record<string, Destination>;

/** The obvious thing to do with these files. */
function destinationOf(files: PickedFile[], current: ScreenName): keyof typeof destinations {
  const all = (kind: RegExp) => files.every(({ path }) => kind.test(path) && !path.includes("/"));
  if (all(WEIGHTS)) return "weights";
  if (all(RUN)) return "runs";
  if (all(SETTINGS)) return "settings";
  if (all(PICTURE) && current === "inspect") return "inspection";
  if (all(PICTURE) && files.length === 1) return "upscaling";
  const hasPictures = files.some(({ path }) => PICTURE.test(path));
  return hasPictures && current === "upscale" ? "upscaling" : "dataset";
}

/** Resolves once the files are handed over. The screen that takes them shows the rest. */
export async function deliver(to: keyof typeof destinations, files: PickedFile[]): Promise<void> {
  const { screen, load }: Destination = destinations[to];
  if (screen && useRoute.getState().screen !== screen) navigate(screen);
  (await load())(files)?.catch(showFailure);
}

export async function receiveFiles(files: PickedFile[]): Promise<void> {
  const { screen } = useRoute.getState();
  const rest: PickedFile[] = [];
  for (const picked of files) {
    if (!MAY_BE_ADD_ON.test(picked.path) || !(await keepAddOn(picked.file))) rest.push(picked);
  }
  if (rest.length > 0) await deliver(destinationOf(rest, screen), rest);
}
