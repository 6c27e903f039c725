export type Samples = Uint8Array | Uint16Array;

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Size {
  left: number;
  top: number;
}

/** A decoded picture: upright, sRGB, at the depth of its file. */
export interface Picture extends Size {
  /** [height, width, 3]. A grey picture repeats its value. */
  rgb: Samples;
  /** [height, width], not premultiplied. Absent when the picture is opaque. */
  alpha?: Samples;
  grey: boolean;
}

/** One value per pixel, row by row: a mask, a residual or an uncertainty map. */
export interface Plane<Values extends ArrayLike<number> = Float32Array> extends Size {
  values: Values;
}

/** The sample value that stands for white. */
export const whiteOf = (samples: Samples): number => (samples instanceof Uint16Array ? 65535 : 255);
