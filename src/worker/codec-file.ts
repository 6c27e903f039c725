// Imported for its effect by each worker: tells the codec where its WebAssembly file is.

import magickPath from "@imagemagick/magick-wasm/magick.wasm?url";
import { provideCodec } from "../image/codec";

provideCodec(async () => new URL(magickPath, import.meta.url));
