import { expect, test } from "vitest";
import { freeName } from "../recipe/titles";
import { nameDrop } from "./dataset-names";

test.each([
  [["DIV2K_train_HR.zip"], { name: "DIV2K", partOf: "DIV2K" }],
  [["DIV2K_valid_LR_bicubic_X2 (1).zip", "DIV2K_train_HR/0001.png"], { name: "DIV2K", partOf: "DIV2K" }],
  [["lr.zip", "hr.zip"], { name: "hr + lr", partOf: "" }],
  [["Holiday 2024/a.jpg", "Holiday 2024/more/b.jpg"], { name: "Holiday 2024" }],
  [["trains/a.png"], { name: "trains" }],
  [["a.png", "b.png"], { name: "Pictures" }],
  [["c.zip", "a.zip", "b.zip"], { name: "a and 2 more" }],
])("names %j", (paths, expected) => {
  expect(nameDrop(paths)).toEqual(expected);
});

test("numbers a name that is taken", () => {
  expect(freeName("Photos", [{ name: "Photos" }, { name: "Photos 2" }])).toBe("Photos 3");
  expect(freeName("Scans", [{ name: "Photos" }])).toBe("Scans");
});
