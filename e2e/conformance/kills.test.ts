import { test } from "vitest";
import { expectToSurviveKills } from "../cli/kills";
import { workspace } from "../cli/workspace";

const cli = await workspace();

test("a run that is killed at 50 random moments ends as an unbroken one does", () =>
  expectToSurviveKills(cli, 50));
