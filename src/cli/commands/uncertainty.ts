import { join } from "node:path";
import { encodePicture } from "../../image/codec";
import type { Picture, Plane } from "../../image/picture";
import { analysePicture } from "../../uncertainty/analyse";
import { UncertaintyMapper } from "../../uncertainty/monte-carlo";
import { Device } from "../device";
import type { BackendFlags, WeightsFlags } from "../flags";
import { loadModel } from "../load-model";
import { type OutputFlags, Outputs } from "../output-files";
import { say, showProgress } from "../progress";
import { readPicture } from "../read-pictures";
import type { Report } from "../report";
import { columns } from "../text";

interface UncertaintyFlags extends WeightsFlags, BackendFlags, OutputFlags {
  passes: number;
}

export async function uncertainty(path: string, flags: UncertaintyFlags): Promise<Report> {
  const outputs = new Outputs(flags, [path]);
  const places = ["sr.png", "eum.png", "hard.png"].map((name) => join(flags.out, name));
  outputs.check(...places);
  const model = await loadModel(flags.weights, flags.assume);
  const input = await readPicture(path);
  const options = { passes: flags.passes, onProgress: (done: number) => showProgress("Mapping", done) };
  const device = new Device(flags.backend);
  const analysis = await device.surviving(async () =>
    analysePicture(new UncertaintyMapper(await device.engine(), model), model, { input }, options),
  );

  const { picture, eum, hard, threshold, hardShare, expectedError, trainedWithDropout } = analysis;
  if (!trainedWithDropout) say("This model was not trained with dropout, so its map is only a rough guide.");
  const encoded = await Promise.all(
    [picture, asGrey(eum, 1), asGrey(hard, 255)].map((one) => encodePicture(one, "png")),
  );
  const files = await outputs.write(places.map((place, index) => [place, encoded[index]]));
  return {
    json: { threshold, hardShare, expectedError: expectedError?.mean ?? null, files },
    lines: columns([
      ["Threshold", `${threshold} of 255`],
      ["Hard pixels", `${(100 * hardShare).toFixed(1)}%`],
      ...(expectedError
        ? [["Expected error", `${expectedError.mean.toFixed(2)} grey levels, on average`]]
        : []),
      ["Wrote", files.join(", ")],
    ]),
  };
}

function asGrey({ width, height, values }: Plane<Uint8Array>, gain: number): Picture {
  const rgb = new Uint8Array(3 * values.length);
  for (let i = 0; i < rgb.length; i++) rgb[i] = gain * values[Math.floor(i / 3)];
  return { width, height, rgb, grey: true };
}
