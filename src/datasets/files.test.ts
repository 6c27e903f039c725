import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { encodePicture } from "../image/codec";
import { openFiles, scene, zipOf } from "../testing/picture-files";
import { DatasetError } from "./dataset";
import { listFiles } from "./files-node";
import { expandZips } from "./zip";

const unzip = (bytes, path = "set.zip") => expandZips([{ path, blob: new Blob([bytes]) }]);
const textsOf = async (files) =>
  Object.fromEntries(
    await Promise.all(files.map(async ({ path, read }) => [path, Buffer.from(await read()).toString()])),
  );

describe("zips", () => {
  test.each([{}, { level: 0 }, { zip64: true }])("written with %j", async (options) => {
    const zip = await zipOf(
      { "set/hr/桜.png": "one", "set/lr/b.png": "two", "__MACOSX/set/._b.png": "" },
      options,
    );
    expect(await textsOf(await unzip(zip))).toEqual({ "set/hr/桜.png": "one", "set/lr/b.png": "two" });
  });

  test.each([
    ["hr.zip", "a.png", "hr/a.png"],
    ["LR.ZIP", "images/a.png", "LR/images/a.png"],
    ["hr.zip", "clip\\a.png", "hr/clip/a.png"],
    ["in/DIV2K_train_HR (1).zip", "DIV2K_train_HR/0001.png", "in/DIV2K_train_HR/0001.png"],
    ["DIV2K_train_LR_bicubic_X2.zip", "DIV2K_train_LR_bicubic/X2/a.png", "DIV2K_train_LR_bicubic/X2/a.png"],
    ["photos_lr.zip", "photos/a.png", "photos_lr/photos/a.png"],
  ])("%s with %s gives %s", async (path, entry, expected) => {
    expect(await textsOf(await unzip(await zipOf({ [entry]: "x" }), path))).toEqual({ [expected]: "x" });
  });

  test("names in UTF-8 that are not marked so, as macOS writes them", async () => {
    const zip = await zipOf({ "café.png": "x" }, { useUnicodeFileNames: false });
    expect((await unzip(zip))[0].path).toBe("set/café.png");
  });

  test.each([
    ["in Shift-JIS 表示.png has no folder", ["\x95\\\x8e\xa6.png", "a.png"], "set/ò\\Äª.png"],
    ["in code page 437 Café\\1.png has one", ["Caf\x82\\1.png", "Caf\x82\\2.png"], "set/Café/1.png"],
    ["other folders show that it has one", ["Caf\x82\\1.png", "hr\\2.png", "a.png"], "set/Café/1.png"],
  ])("a backslash after a byte that is not ASCII: %s", async (_, names, path) => {
    const encodeText = (text) => new Uint8Array(Buffer.from(text, "latin1"));
    const contents = Object.fromEntries(names.map((name) => [name, "x"]));
    const [first] = await unzip(await zipOf(contents, { useUnicodeFileNames: false, encodeText }));
    expect(first.path).toBe(path);
  });

  test("in UTF-8, a backslash always ends a folder", async () => {
    const files = await unzip(await zipOf({ "桜\\": "", "桜\\a.png": "x", "b.png": "x" }));
    expect(files.map(({ path }) => path)).toEqual(["set/桜/a.png", "set/b.png"]);
  });

  test("a zip that is cut short or has a password says so", async () => {
    const zip = await zipOf({ "a.png": "x" }, { password: "secret" });
    await expect(openFiles(await unzip(zip))).rejects.toThrow(/password\. Unpack/);
    await expect(openFiles(await unzip(zip.subarray(0, 60)))).rejects.toThrow(
      /set\.zip: The zip is cut short/,
    );
  });

  /** The zip with another unpacked size in the headers of all its entries. */
  async function claiming(size, contents) {
    const zip = Buffer.from(await zipOf(contents, { dataDescriptor: false }));
    for (const [signature, offset] of [
      ["PK\x01\x02", 24],
      ["PK\x03\x04", 22],
    ]) {
      for (let at = zip.indexOf(signature); at >= 0; at = zip.indexOf(signature, at + 4))
        zip.writeUInt32LE(size, at + offset);
    }
    return unzip(zip);
  }

  test("a zip that unpacks to more than it says, or to more than the limits, is refused", async () => {
    const [liar] = await claiming(100, { "a.png": new Uint8Array(5e6) });
    await expect(liar.read()).rejects.toThrow(/damaged inside its zip/);
    await expect(openFiles(await claiming(4e9, { "a.png": "x" }))).rejects.toThrow(/limit of 1 GB/);
    const many = Object.fromEntries(Array.from({ length: 130 }, (_, index) => [`${index}.png`, "x"]));
    await expect(openFiles(await claiming(4e9, many))).rejects.toThrow(/more than 500 GB/);
  });

  test("with any bytes changed, each file is whole or is refused", async () => {
    const texts = ["one ".repeat(40), "two ".repeat(40)];
    const zip = await zipOf({ "a.png": texts[0], "b.png": texts[1] }, { lastModDate: new Date(2020, 0) });
    const changes = fc.array(fc.tuple(fc.nat(zip.length - 1), fc.nat(255)), { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(changes, async (changed) => {
      const bytes = zip.slice();
      for (const [at, value] of changed) bytes[at] = value;
      for (const file of await unzip(bytes)) {
        await file.read().then(
          (read) => expect(texts).toContain(Buffer.from(read).toString()),
          (error) => expect(error).toBeInstanceOf(DatasetError),
        );
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe("on disk", () => {
  const root = mkdtempSync(join(tmpdir(), "sr-studio-"));
  afterAll(() => rmSync(root, { recursive: true }));
  function write(path, contents) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), contents);
    return join(root, path);
  }

  test("folders and zips are read together, and links are followed without looping", async () => {
    write("set/hr/a.png", "one");
    write("set/lr.zip", await zipOf({ "a.png": "two" }, { zip64: true }));
    symlinkSync(write("elsewhere/b.png", "three"), join(root, "set/hr/b.png"));
    symlinkSync(join(root, "set"), join(root, "set/hr/loop"));
    const files = await listFiles([join(root, "set/")]);
    expect(await textsOf(files)).toEqual({
      "set/hr/a.png": "one",
      "set/hr/b.png": "three",
      "set/lr/a.png": "two",
    });
  });

  test("two folders of one name stay apart", async () => {
    const folders = [write("day/frames/1.png", "day"), write("night/frames/1.png", "night")].map(dirname);
    expect(await textsOf(await listFiles(folders))).toEqual({
      "day/frames/1.png": "day",
      "night/frames/1.png": "night",
    });
  });

  test("of files at one path, copies are one, and others are named even if they are as large", async () => {
    const zips = [
      write(
        "photos-1.zip",
        await zipOf({ "photos/a.png": scene(1), "photos/b.png": "one", "photos/c.png": "one" }),
      ),
      write("photos-2.zip", await zipOf({ "photos/a.png": scene(1), "photos/b.png": "two" })),
    ];
    write("photos/a.png", await encodePicture(scene(1), "png"));
    const folder = dirname(write("photos/c.png", "two"));
    const { items, problems } = (await openFiles(await listFiles([...zips, folder]))).dataset;
    expect(items).toMatchObject([{ hr: "photos/a.png" }]);
    expect(problems).toEqual(
      ["photos/b.png", "photos/c.png"].map((file) => ({
        file,
        reason: expect.stringMatching(/Two different/),
      })),
    );
  });

  // Other systems allow no such names.
  test.runIf(process.platform === "linux")("names that are not UTF-8 are read, and stay apart", async () => {
    const folder = dirname(write("raw/ok.png", "ok"));
    const at = (name) => Buffer.concat([Buffer.from(folder), Buffer.from(`/${name}`, "latin1")]);
    mkdirSync(at("été"));
    for (const name of ["é", "è"]) writeFileSync(at(`été/caf${name}.png`), name);
    expect(await textsOf(await listFiles([folder]))).toEqual({
      "raw/%E9t%E9/caf%E8.png": "è",
      "raw/%E9t%E9/caf%E9.png": "é",
      "raw/ok.png": "ok",
    });
  });

  test("a missing path is an error, and a dead link is one file's problem", async () => {
    await expect(listFiles([join(root, "none")])).rejects.toThrow(/none does not exist/);
    symlinkSync(join(root, "none"), join(dirname(write("links/a.png", "")), "dead.png"));
    const files = await listFiles([join(root, "links")]);
    expect(files.map(({ refusal }) => refusal)).toEqual([undefined, expect.stringMatching(/does not exist/)]);
  });
});

test("the bundled sample is small, credited, and imports without a complaint", async () => {
  const zip = readFileSync(new URL("../../public/sample/sample.zip", import.meta.url));
  expect(zip.length).toBeLessThan(6e6);
  const { dataset, read } = await openFiles(await unzip(zip, "sample.zip"));
  expect(dataset).toMatchObject({ heldOut: false, problems: [], warnings: [] });
  const credits = Buffer.from(await read("sample/CREDITS.md")).toString();
  for (const { name } of dataset.items) expect(credits).toContain(`| ${name} |`);
});
