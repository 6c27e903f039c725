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

/** Memory moves about as fast as this many operations per byte. */
const COST_PER_BYTE = 4;

export const trafficCost = (bindings: readonly Binding[]): number =>
  bindings.reduce((cost, { region }) => cost + COST_PER_BYTE * region.size, 0);

export const isTemporary = ({ home, contents }: Region): boolean => !home && !contents;
