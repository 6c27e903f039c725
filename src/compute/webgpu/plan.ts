// Turns a trace into the least work and memory that give the same device arrays.
import { type Dispatch, isTemporary, type Region } from "./dispatch";

/** Keeps the dispatches whose results reach a device array. */
export function dropDeadWork(dispatches: readonly Dispatch[]): Dispatch[] {
  const needed = new Set<Region>();
  const alive: Dispatch[] = [];
  for (const dispatch of dispatches.toReversed()) {
    if (!dispatch.bindings.some(({ region, written }) => written && (region.home || needed.has(region))))
      continue;
    for (const { region } of dispatch.bindings) needed.add(region);
    alive.push(dispatch);
  }
  return alive.reverse();
}

interface Lifetime {
  first: number;
  last: number;
}

function lifetimes(dispatches: readonly Dispatch[]): Map<Region, Lifetime> {
  const found = new Map<Region, Lifetime>();
  for (const [index, { bindings }] of dispatches.entries()) {
    for (const { region } of bindings)
      found.set(region, { first: found.get(region)?.first ?? index, last: index });
  }
  return found;
}

export const overlap = (a: Region, b: Region): boolean =>
  a.home !== undefined &&
  a.home.buffer === b.home?.buffer &&
  a.home.offset < b.home.offset + b.size &&
  b.home.offset < a.home.offset + a.size;

/** Drops each copy into a device array whose source can live in that array from the start. */
export function storeInPlace(dispatches: readonly Dispatch[]): Dispatch[] {
  const lives = lifetimes(dispatches);
  const dropped = new Set<Dispatch>();
  for (const copy of dispatches.filter(({ isCopy }) => isCopy)) {
    const [source, target] = copy.bindings.map(({ region }) => region);
    const { first, last } = lives.get(source) as Lifetime;
    const objects = (dispatch: Dispatch) => dispatch !== copy && conflicts(dispatch, source, target);
    if (!isTemporary(source) || dispatches.slice(first, last + 1).some(objects)) continue;
    source.home = target.home;
    dropped.add(copy);
  }
  return dispatches.filter((dispatch) => !dropped.has(dispatch));
}

function conflicts({ bindings }: Dispatch, source: Region, target: Region): boolean {
  const use = bindings.find(({ region }) => region === source);
  return bindings.some(({ region, written }) => {
    if (region.home?.buffer !== target.home?.buffer) return false;
    // WebGPU lets no dispatch bind one buffer both as read-only and as writable, even in separate parts.
    return overlap(region, target) || (use !== undefined && use.written !== written);
  });
}

/** A buffer that temporaries take in turns. */
export interface Slab {
  size: number;
}

export function shareSlabs(dispatches: readonly Dispatch[]): Map<Region, Slab> {
  const lives = lifetimes(dispatches);
  const slabs = new Map<Region, Slab>();
  const free = new Set<Slab>();
  for (const [index, { bindings }] of dispatches.entries()) {
    const temporaries = bindings.map(({ region }) => region).filter(isTemporary);
    for (const region of temporaries.filter((temporary) => !slabs.has(temporary))) {
      const slab = closest(free, region.size) ?? { size: 0 };
      slab.size = Math.max(slab.size, region.size);
      free.delete(slab);
      slabs.set(region, slab);
    }
    for (const region of temporaries) {
      if (lives.get(region)?.last === index) free.add(slabs.get(region) as Slab);
    }
  }
  return slabs;
}

/** A small tensor may live long, so it must not take a slab that large ones could go on sharing. */
function closest(free: ReadonlySet<Slab>, size: number): Slab | undefined {
  let best: Slab | undefined;
  for (const slab of free) {
    if (slab.size < 2 * size && (!best || Math.abs(slab.size - size) < Math.abs(best.size - size)))
      best = slab;
  }
  return best;
}
