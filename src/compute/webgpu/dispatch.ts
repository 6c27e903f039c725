// A program as plain data, between tracing and linking.

/** A tensor's bytes. With neither `home` nor `contents` it is a temporary, which gets its buffer last. */
export interface Region {
  size: number;
  /** Its place in a device array, in bytes. */
  home?: { buffer: GPUBuffer; offset: number };
  contents?: ArrayBuffer;
}

export interface Binding {
  region: Region;
  written: boolean;
}

export interface Dispatch {
  name: string;
  code: string;
  /** In the order of their binding numbers. */
  bindings: Binding[];
  workgroups: readonly [number, number, number];
  /** Roughly, the floating-point operations that would take as long. */
  cost: number;
  /** Set where the dispatch only copies its first binding to its second. */
  isCopy?: boolean;
}

/** Windows resets a GPU that spends two seconds on one submit. This is a fifth of a second on a weak integrated one. */
export const MAX_COST_PER_SUBMIT = 1e10;
/** A longer dispatch is cut into slices. They may outlast a usual submit, since thin ones would not fill a large GPU. */
export const MAX_COST_PER_DISPATCH = 3e10;

/** Memory moves about as fast as this many operations per byte. */
const COST_PER_BYTE = 4;

export const trafficCost = (bindings: readonly Binding[]): number =>
  bindings.reduce((cost, { region }) => cost + COST_PER_BYTE * region.size, 0);

export const isTemporary = ({ home, contents }: Region): boolean => !home && !contents;
