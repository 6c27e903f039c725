import { expect, test } from "vitest";
import { makeSpec } from "../models/registry";
import { addsInput } from "./analyse";

test.each(["nearest", "lr"])("Compact and EU-DC add their %s input, and the others do not", (entry) => {
  const names = ["compact-s", "eudc", "eudc-s", "edsr", "carn", "rcan", "rdn", "rrdb", "srcnn"];
  expect(names.filter((name) => addsInput(makeSpec(name, { scale: 4, entry })))).toEqual(names.slice(0, 3));
});
