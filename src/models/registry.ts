import type { Architecture, Setting } from "./architecture";
import { carn } from "./architectures/carn";
import { carnM } from "./architectures/carn-m";
import { compact } from "./architectures/compact";
import { edsr } from "./architectures/edsr";
import { eudc } from "./architectures/eudc";
import { rcan } from "./architectures/rcan";
import { rdn } from "./architectures/rdn";
import { rrdb } from "./architectures/rrdb";
import { span } from "./architectures/span";
import { srcnn } from "./architectures/srcnn";
import { makeFrame } from "./frame";
import type { Network } from "./layers";
import { countParameters } from "./parameters";
import type { Entry, ModelSpec, Settings } from "./spec";

export const architectures: readonly Architecture[] = [
  compact,
  edsr,
  srcnn,
  carn,
  carnM,
  rcan,
  rdn,
  rrdb,
  span,
  eudc,
];

export const scales: readonly number[] = [1, 2, 3, 4];

/** One named size of an architecture. */
export interface NamedArchitecture {
  title: string;
  description: string;
  /** Each setting's label and limits. */
  settings: Record<string, Setting>;
  defaults: Settings;
  family: Architecture;
}

const byName = new Map<string, NamedArchitecture>(
  architectures.flatMap((family) =>
    Object.entries(family.sizes).map(([name, { title, description, settings }]) => [
      name,
      { title, description, settings: family.settings, defaults: settings, family },
    ]),
  ),
);

export const modelNames: readonly string[] = [...byName.keys()];

export function architectureOf(name: string): NamedArchitecture {
  const found = byName.get(name);
  if (!found) throw new Error(`There is no network "${name}". Choose one of ${modelNames.join(", ")}.`);
  return found;
}

/** Completes `settings` with the name's own, and checks each against its limits. */
export function makeSpec(
  name: string,
  { scale, entry, settings: changes }: { scale: number; entry: Entry; settings?: Settings },
): ModelSpec {
  const { settings: limits, defaults } = architectureOf(name);
  if (!scales.includes(scale)) throw new Error(`${name} works at ×${scales.join(", ×")}, not at ×${scale}.`);
  const settings = { ...defaults, ...changes };
  for (const [key, value] of Object.entries(settings)) {
    if (!Object.hasOwn(limits, key)) {
      throw new Error(`${name} has no setting "${key}". Its settings are ${Object.keys(limits).join(", ")}.`);
    }
    const { min, max, whole } = limits[key];
    if (!(value >= min && value <= max) || (whole && !Number.isInteger(value))) {
      const kind = whole ? "a whole number" : "a number";
      throw new Error(`The setting "${key}" of ${name} must be ${kind} from ${min} to ${max}, not ${value}.`);
    }
  }
  return { name, settings, scale, entry };
}

export function buildNetwork({ name, settings, scale, entry }: ModelSpec): Network {
  const frame = makeFrame(entry, scale);
  return { input: frame.input, outputs: architectureOf(name).family.build(frame, settings) };
}

/** Those that make the picture: EU-DC's gate is not among them. */
export const parameterCountOf = (spec: ModelSpec): number =>
  countParameters([buildNetwork(spec).outputs.image]);
