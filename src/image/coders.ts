// What `codec.ts` loads on first use.

export { decode } from "./decode";
export { encode, jpegRoundTrip } from "./encode";
export { startMagick } from "./magick";
