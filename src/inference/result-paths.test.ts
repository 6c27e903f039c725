import { expect, test } from "vitest";
import { distinctPaths, resultPath } from "./result-paths";

test.each([
  ["trip/beach.jpg", "png", "trip/beach-x2.png"],
  ["v1.2/scan", "jpeg", "v1.2/scan-x2.jpg"],
  ["a.b.tiff", "webp", "a.b-x2.webp"],
])("%s as %s is %s", (input, format, path) => {
  expect(resultPath(input, format, "-x2")).toBe(path);
});

test("no result replaces another, whatever the case", () => {
  expect(["a.png", "A.png", "a-2.png", "b/a.png", "a.png"].map(distinctPaths())).toEqual([
    "a.png",
    "A-2.png",
    "a-2-2.png",
    "b/a.png",
    "a-3.png",
  ]);
});
