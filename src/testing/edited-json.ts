import fc from "fast-check";

type Json = Record<string, unknown>;

const placesIn = (value: unknown): string[][] =>
  typeof value === "object" && value !== null
    ? Object.entries(value).flatMap(([key, part]) => [[key], ...placesIn(part).map((rest) => [key, ...rest])])
    : [];

/** Copies of `original` with one part, at any depth, removed or replaced. */
export function editedJson(original: object): fc.Arbitrary<unknown> {
  const replacement = fc.oneof(
    fc.constant(undefined),
    fc.integer({ min: -2, max: 9 }),
    fc.constantFrom("constructor", "__proto__", 1e12),
    fc.jsonValue({ maxDepth: 1 }),
  );
  return fc.tuple(fc.constantFrom(...placesIn(original)), replacement).map(([place, value]) => {
    const copy = structuredClone(original) as Json;
    const parent = place.slice(0, -1).reduce((part, key) => part[key] as Json, copy);
    parent[place[place.length - 1]] = value;
    return JSON.parse(JSON.stringify(copy));
  });
}
