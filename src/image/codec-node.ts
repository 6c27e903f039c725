import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { provideCodec } from "./codec";

export const provideNodeCodec = (): void =>
  provideCodec(() =>
    readFile(createRequire(import.meta.url).resolve("@imagemagick/magick-wasm/magick.wasm")),
  );
