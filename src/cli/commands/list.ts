import { z } from "zod";
import { architectureOf, makeSpec, modelNames, parameterCountOf } from "../../models/registry";
import { type Preset, presets } from "../../recipe/presets";
import { recipeSchema } from "../../recipe/schema";
import { studyPresets } from "../../recipe/study-presets";
import type { Report } from "../report";
import { columns } from "../text";

type Row = Record<string, unknown>;

const listings = {
  presets: () =>
    Object.entries<Preset>(presets).map(([name, { title, description }]) => ({ name, title, description })),

  networks: () =>
    modelNames.map((name) => {
      const { description, defaults: settings } = architectureOf(name);
      const parametersAtX4 = parameterCountOf(makeSpec(name, { scale: 4, entry: "nearest" }));
      return { name, parametersAtX4, description, settings };
    }),

  studies: () => Object.entries(studyPresets).map(([name, { title, data }]) => ({ name, title, data })),

  settings: () => settingsOf(z.toJSONSchema(recipeSchema, { io: "input" }), []),
} satisfies Record<string, () => Row[]>;

export function list(what: keyof typeof listings): Report {
  const rows: Row[] = listings[what]();
  const cell = (value: unknown) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
  const header = Object.keys(rows[0]);
  return {
    json: { [what]: rows },
    lines: columns([header, ...rows.map((row) => Object.values(row).map(cell))]),
  };
}

function settingsOf(schema: z.core.JSONSchema.JSONSchema, path: string[]): Row[] {
  if (schema.properties) {
    return Object.entries(schema.properties).flatMap(([key, member]) =>
      typeof member === "object" ? settingsOf(member, [...path, key]) : [],
    );
  }
  const { enum: choices, minimum, maximum, type, description = "" } = schema;
  // The networks have a list of their own.
  const few = choices && choices.length < 6 ? choices.join("|") : undefined;
  const values = few ?? (minimum === undefined ? type : `${minimum} to ${maximum}`);
  return [{ name: path.join("."), default: schema.default, values, description }];
}
