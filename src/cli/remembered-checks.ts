// Every command checks its pictures anew. So that a resume need not decode them all again, the findings are kept.
import { createHash } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import { version } from "../../package.json";
import type { HrFacts, PictureWork } from "../datasets/picture-work";
import type { ByteStore } from "../storage/byte-store";

/** A smaller file is decoded about as fast as its findings are written. */
const WORTH_REMEMBERING_BYTES = 100e3;

const digestOf = (bytes: Uint8Array | string) => createHash("sha256").update(bytes).digest("hex");

/** Findings go by the files' contents, so they are never stale. A cache that fails only costs the time. */
export function rememberingChecks(work: PictureWork, cache: ByteStore): PictureWork {
  const check: PictureWork["check"] = async (hr, lrs, withThumbnail) => {
    if (hr.length < WORTH_REMEMBERING_BYTES) return work.check(hr, lrs, withThumbnail);
    const key = `checks/${version}/${digestOf([...[hr, ...lrs].map(digestOf), withThumbnail].join())}`;
    const known = await cache
      .get(key)
      .then((bytes): HrFacts | undefined => bytes && deserialize(bytes))
      .catch(() => undefined);
    if (known) return known;
    const facts = await work.check(hr, lrs, withThumbnail);
    // A fault may be the moment's, such as a lack of memory.
    const isSound = !("fault" in facts) && facts.lrs.every((lr) => !("fault" in lr));
    if (isSound) await cache.put([[key, serialize(facts)]]).catch(() => {});
    return facts;
  };
  return { ...work, check };
}
