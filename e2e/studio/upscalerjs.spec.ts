// The TensorFlow.js export in the real UpscalerJS, run by the very code that the download dialog shows.
import { build } from "esbuild";
import { openNodeEngine } from "../../src/compute/open-engine-node";
import { fromFloats } from "../../src/image/floats";
import { enlargeNearest } from "../../src/image/resize";
import { noisePicture } from "../../src/testing/noise-pictures";
import { largestDifference, smallModel, smallSettings, wholePass } from "../../src/testing/small-models";
import { exportModel, exportOptions } from "../../src/weights/export";
import { expect, test } from "./studio";

const IMPORT = 'import Upscaler from "upscaler";';
// WebGL, its usual backend, takes a minute to compile all these shaders without a GPU.
const BACKEND = process.env.UPSCALERJS_BACKEND ?? "cpu";

/** Inside the page: runs the code on a picture, and reads back the data URL that it makes. */
async function runUsage({ code, width, height, rgb }) {
  const rgba = Uint8ClampedArray.from({ length: 4 * width * height }, (_, i) =>
    i % 4 < 3 ? rgb[i - (i >> 2)] : 255,
  );
  const run = new Function("image", `return (async () => { ${code}\nreturn dataUrl; })()`);
  const result = new Image();
  result.src = await run(new ImageData(rgba, width, height));
  await result.decode();
  const context = new OffscreenCanvas(result.width, result.height).getContext("2d");
  context.drawImage(result, 0, 0);
  return [...context.getImageData(0, 0, result.width, result.height).data.filter((_, i) => i % 4 < 3)];
}

test("UpscalerJS gives each architecture's picture within one level", async ({ page }) => {
  const contents = `${IMPORT} import * as tf from "@tensorflow/tfjs"; Object.assign(window, { Upscaler, tf });`;
  const { outputFiles } = await build({ stdin: { contents, resolveDir: "." }, bundle: true, write: false });
  await page.route("/", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto("/");
  await page.addScriptTag({ content: outputFiles[0].text });
  expect(await page.evaluate(`tf.setBackend("${BACKEND}")`)).toBe(true);

  const lr = noisePicture(6, 4);
  const sameSize = { ...smallModel("compact-s", 2), training: { sameSize: true } };
  const cases = [
    ...Object.keys(smallSettings).map((name, index) => ({
      model: smallModel(name, 2 + (index % 3)),
      factor: 2 + (index % 3),
    })),
    { model: smallModel("rrdb", 2), factor: 2 },
    { model: sameSize, factor: 1 },
  ];
  const engine = await openNodeEngine("wasm");
  for (const [index, { model, factor }] of cases.entries()) {
    const name = `${model.spec.name}-${index}`;
    for (const file of exportModel(model, "tfjs", name)) {
      await page.route(`/${file.name}`, (route) => route.fulfill({ body: Buffer.from(file.bytes) }));
    }
    const { usage } = exportOptions(model, name).find(({ format }) => format === "tfjs");
    const theirs = await page.evaluate(runUsage, {
      ...lr,
      rgb: [...lr.rgb],
      code: usage.replace(IMPORT, ""),
    });
    const entering = enlargeNearest(lr, factor);
    const ours = fromFloats(await wholePass(engine, model, entering), entering, lr).rgb;
    expect(theirs, name).toHaveLength(ours.length);
    expect(largestDifference(theirs, ours), name).toBeLessThanOrEqual(1);
  }
  await engine.dispose();
});
