// Reads and writes the Upscale screen's files. A codec call cannot be interrupted and its heap never shrinks,
// so this worker lives for one job, and cancelling ends it.

import "./codec-file";
import { expose } from "comlink";
import { decodePicture, encodePicture, type OutputFormat } from "../image/codec";
import { recogniseFormat } from "../image/formats";
import { moveToBlob, type PackedPicture, pack, unpack, unpackRows } from "../image/packed";
import { writePng } from "../image/write-png";
import { distinctPaths, resultPath } from "../inference/result-paths";
import { zipOf } from "./zip-of";

export interface ResultFile {
  path: string;
  blob: Blob;
}

const SIGNATURE_BYTES = 32;

const bytesOf = async (blob: Blob) => new Uint8Array(await blob.arrayBuffer());

const codec = {
  async read(file: Blob): Promise<PackedPicture> {
    // A folder may hold a film, which is better refused unread.
    recogniseFormat(await bytesOf(file.slice(0, SIGNATURE_BYTES)));
    return pack(await decodePicture(await bytesOf(file)));
  },

  async write(
    picture: PackedPicture,
    {
      input,
      scale,
      format,
      quality,
    }: { input: string; scale: number; format: OutputFormat; quality: number },
  ): Promise<ResultFile> {
    const blob =
      format === "png"
        ? await writePng(picture, (rows) => unpackRows(picture, rows))
        : moveToBlob(await encodePicture(await unpack(picture), format, quality), `image/${format}`);
    return { path: resultPath(input, format, `-x${scale}`), blob };
  },

  zip(files: ResultFile[], onFile: (done: number) => void): Promise<Blob> {
    const distinct = distinctPaths();
    return zipOf(
      files.map(({ path, blob }) => ({ path: distinct(path), blob })),
      onFile,
    );
  },
};

export type Codec = typeof codec;

expose(codec);
