import { describe, expect, test, vi } from "vitest";
import { decodePicture, encodePicture } from "../image/codec";
import { orient } from "../image/geometry";
import {
  blurred,
  filesOf,
  imported,
  openFiles,
  reduced,
  scene,
  scenes,
  square,
} from "../testing/picture-files";
import { filesAtOnce, MAX_FILE_BYTES, MAX_FILES } from "./limits";
import { pictureWork } from "./picture-work";

const reasons = (notes) => Object.fromEntries(notes.map(({ file, reason }) => [file, reason]));
const matching = (patterns) =>
  Object.fromEntries(
    Object.entries(patterns).map(([file, pattern]) => [file, expect.stringMatching(pattern)]),
  );
const validationOf = ({ items }) => items.filter(({ split }) => split === "validation").map(({ hr }) => hr);
const flat = (value) => ({ ...scene(0), rgb: new Uint8Array(48 * 48 * 3).fill(value) });
const twelveBits = (picture) => ({ ...picture, rgb: Uint16Array.from(picture.rgb, (value) => value * 16) });

const pairs = (makeLr, [hr, lr] = ["hr", "lr"]) =>
  Object.fromEntries(
    [1, 2, 3].flatMap((seed) => [
      [`${hr}/${seed}.png`, scene(seed, 96)],
      [`${lr}/${seed}.png`, makeLr(scene(seed, 96))],
    ]),
  );
const halves = pairs((hr) => reduced(hr, 2));

describe("files that cannot be used", () => {
  test("each is named with its cause, system files are passed over, and the rest is kept", async () => {
    const whole = await encodePicture(scene(9), "png");
    const { items, problems } = await imported({
      "a.png": scene(1),
      "b.JPG": scene(2),
      "really a png.jpg": whole,
      "cut.png": whole.subarray(0, 999),
      "empty.png": "",
      "page.png": "<html>Not found</html>",
      "notes.txt": "notes",
      "more.rar": "Rar!",
      "README.md": "About",
      "__MACOSX/._a.png": "fork",
      "x/.DS_Store": "",
      "x/THUMBS.DB": "",
    });
    expect(items.map(({ name }) => name)).toEqual(["a", "b", "really a png"]);
    expect(reasons(problems)).toEqual(
      matching({
        "cut.png": /cut short/,
        "empty.png": /empty/,
        "page.png": /not a picture/,
        "notes.txt": /not a PNG/,
        "more.rar": /archive.*Unpack/,
      }),
    );
  });

  test("a pair with a wrong ratio or a broken side", async () => {
    const { items, problems, scales } = await imported({
      ...halves,
      "hr/odd.png": scene(4, 96),
      "lr/odd.png": scene(4, 40),
      "hr/third.png": scene(5, 96),
      "lr/third.png": scene(5, 32),
      "hr/empty.png": scene(6, 96),
      "lr/empty.png": "",
    });
    expect([items.length, scales, problems.length]).toEqual([3, [2], 6]);
    expect(reasons(problems)).toMatchObject(
      matching({
        "lr/odd.png": /40×40 .* 96×96, but ×2 needs 80×80/,
        "lr/third.png": /needs 64×64/,
        "lr/empty.png": /empty/,
      }),
    );
  });

  test("the two files of a pair are named together, and an empty orphan is called empty", async () => {
    const { problems } = await imported({
      ...halves,
      "hr/9.png": scene(4),
      "lr/9.png": "text",
      "hr/10.png": "",
      "lr/11.png": "",
    });
    expect(problems.map(({ file }) => file)).toEqual(["hr/9.png", "lr/9.png", "hr/10.png", "lr/11.png"]);
    expect(reasons(problems)).toMatchObject(matching({ "hr/10.png": /empty/, "lr/11.png": /empty/ }));
  });

  test.each([
    [{}, /Bring a folder or zip/],
    [{ "a.heic": "x" }, /PNG, JPEG/],
    [{ "a.png": "" }, /a\.png: The file is empty/],
    [pairs((lr) => reduced(lr, 2), ["lr", "hr"]), /swapped/],
  ])("with nothing usable, the message gives the remedy (%#)", async (contents, remedy) => {
    await expect(imported(contents)).rejects.toThrow(remedy);
  });

  test("input past a limit is refused unread", async () => {
    const huge = { path: "huge.png", size: MAX_FILE_BYTES + 1, read: () => expect.unreachable() };
    await expect(openFiles([huge])).rejects.toThrow(/huge\.png: It is larger than the limit of 1 GB/);
    await expect(openFiles(new Array(MAX_FILES + 1).fill(huge))).rejects.toThrow(/1,000,000 files/);
  });

  test("very large files are read one at a time", async () => {
    let [open, most] = [0, 0];
    const files = (await filesOf(scenes(4, (index) => `${index}.png`))).map((file) => ({
      ...file,
      size: MAX_FILE_BYTES,
      read() {
        most = Math.max(most, ++open);
        return file.read();
      },
    }));
    await openFiles(files, { onThumbnail: () => void open-- });
    expect(most).toBe(1);
  });
});

describe("pairs", () => {
  test("good ones draw no warning, whether small, blurred or in another format", async () => {
    const { "lr/1.png": first, ...rest } = halves;
    for (const contents of [{ ...rest, "lr/1.jpg": first }, pairs(blurred)]) {
      expect(await imported(contents)).toMatchObject({ layout: "Pairs", problems: [], warnings: [] });
    }
  });

  test("same-size pairs take their scale from the name, or from the user", async () => {
    expect((await imported(pairs(blurred))).scales).toEqual([1]);
    expect((await imported(pairs(blurred, ["hr", "lr_x4"]))).scales).toEqual([4]);
    expect((await imported(pairs(blurred), { scale: 3 })).scales).toEqual([3]);
  });

  const wide = scene(7, 104);
  test.each([
    [/misaligned.* -2 across and 0 down/, square(wide, 0, 0, 96), reduced(square(wide, 4, 0, 96), 2)],
    [/does not look like/, scene(7, 96), scene(8, 48)],
    [/swapped/, blurred(wide), wide],
    [/rotated.*EXIF/, scene(7, 128, 96), orient(reduced(scene(7, 128, 96), 4), 3)],
    [/rotated.*EXIF/, wide, orient(reduced(wide, 2), 6)],
  ])("a doubtful one is used, and pointed out as %s", async (doubt, hr, lr) => {
    for (const depth of [(picture) => picture, twelveBits]) {
      const { items, warnings } = await imported({ "hr/a.png": depth(hr), "lr/a.png": depth(lr) });
      expect([items.length, reasons(warnings)]).toEqual([1, matching({ "lr/a.png": doubt })]);
    }
  });

  test("one whose sizes fit after a quarter turn is called rotated", async () => {
    const hr = scene(7, 64, 48);
    const turned = { "hr/a.png": orient(hr, 6), "lr/a.png": reduced(hr, 2) };
    await expect(imported(turned)).rejects.toThrow(/32×24 .* 48×64, so one looks rotated.*EXIF/);
  });

  test("12 bits in 16 beside 8 bits are pointed out, but dark pictures and low-light pairs are not", async () => {
    const [hr, lr] = [scene(1), reduced(scene(1), 2)];
    const dark = (picture) => ({ ...picture, rgb: picture.rgb.map((value) => value / 16) });
    const deep = (picture) => ({ ...picture, rgb: Uint16Array.from(picture.rgb, (value) => value * 257) });
    const cases = {
      "dim target": [twelveBits(hr), lr],
      "dim input": [hr, twelveBits(lr)],
      "full range": [deep(hr), lr],
      "low light": [hr, dark(lr)],
      "low light deep": [deep(hr), twelveBits(lr)],
      night: [twelveBits(hr), dark(lr)],
    };
    const files = Object.entries(cases).flatMap(([name, pair]) =>
      ["hr", "lr"].map((side, at) => [`${side}/${name}.png`, pair[at]]),
    );
    const { items, warnings } = await imported(Object.fromEntries(files));
    expect(items).toHaveLength(6);
    expect(reasons(warnings.filter(({ reason }) => reason.includes("16 bits")))).toEqual(
      matching({
        "lr/dim target.png": /HR file .* 16 bits.* 8-bit LR/,
        "lr/dim input.png": /LR file .* 16 bits/,
      }),
    );
  });

  test("it asks about two folders of the same pictures, but not about two clips", async () => {
    const twins = pairs((hr) => reduced(hr, 2), ["big", "small"]);
    await expect(imported(twins)).rejects.toMatchObject({ choices: ["big", "small", "plain"] });
    expect((await imported(twins, { layout: "small" })).scales).toEqual([2]);
    expect((await imported(twins, { layout: "plain" })).items).toHaveLength(6);
    const clips = await imported(scenes(6, (index) => `clip ${index % 2}/${index >> 1}.png`));
    expect(new Set(clips.items.map(({ name }) => name)).size).toBe(6);
  });

  test.each([
    ["@A", "@B", ["train", "val"], ["trainA", "trainB"], 3],
    ["1080p/@", "270p/@", ["train", "val"], ["1080p", "270p"], 3],
    ["1080p/@", "270p/@", ["clip1", "clip2", "clip3"], ["1080p", "270p"], 1],
    ["@/1080p", "@/270p", ["clip1", "clip2"], ["1080p", "270p"], 1],
    ["4x", "1x", [""], ["4x", "1x"], 1],
  ])("it asks about %s and %s for %j, and the answer pairs them", async (hr, lr, parts, sides, validated) => {
    const rows = parts.flatMap((part) =>
      [1, 2, 3].map((name) => [hr, lr].map((side) => `set/${side.replace("@", part)}/${name}.png`)),
    );
    const contents = Object.fromEntries(
      rows.flatMap(([large, small], seed) => [
        [large, scene(seed)],
        [small, reduced(scene(seed), 2)],
      ]),
    );
    const { choices } = await imported(contents).catch((error) => error);
    expect(choices.toSorted()).toEqual([...sides, "plain"].sort());
    const dataset = await imported(contents, { layout: sides[1] });
    expect(dataset.items.map((item) => [item.hr, item.lr[2].path])).toEqual(rows);
    expect([dataset.problems, validationOf(dataset).length]).toEqual([[], validated]);
  });

  test("a layout that names nothing is pointed out, and is no answer where one is needed", async () => {
    const { warnings } = await imported({ "a.png": scene(1) }, { layout: "nonsense" });
    expect(warnings).toEqual([{ file: "Mine", reason: expect.stringMatching(/no folder .* "nonsense"/) }]);
    const twins = { "A/1.png": scene(1), "B/1.png": reduced(scene(1), 2) };
    await expect(imported(twins, { layout: "nonsense" })).rejects.toThrow(/Two folders hold the same/);
  });
});

describe("validation", () => {
  test("a named split is kept, and a picture on both sides of it is pointed out", async () => {
    const dataset = await imported({
      ...scenes(4, (index) => `train/${index}.png`, 96),
      "val/new.png": scene(9),
      "val/copy.jpg": reduced(scene(2, 96), 2),
    });
    expect([dataset.heldOut, validationOf(dataset)]).toEqual([false, ["val/copy.jpg", "val/new.png"]]);
    expect(reasons(dataset.warnings)).toEqual(matching({ "val/copy.jpg": /train\/2\.png/ }));
  });

  test("a copy is said to be kept out of training only if others are left to train on", async () => {
    const twice = { "train/a.png": scene(1), "val/a.png": scene(1) };
    expect((await imported(twice)).warnings[0].reason).toMatch(/is trained on.*too high/);
    const { warnings } = await imported({ ...twice, "train/b.png": scene(2) });
    expect(warnings[0].reason).toMatch(/not trained on/);
  });

  test("with none named, a twentieth is held out, whatever order the files come in", async () => {
    const files = await filesOf(scenes(40, (index) => `${index}.png`));
    const { dataset } = await openFiles(files);
    expect([dataset.heldOut, validationOf(dataset).length]).toEqual([true, 2]);
    expect((await openFiles(files.toReversed())).dataset).toEqual(dataset);
  });

  test("blank pictures are never held out", async () => {
    const blanks = Object.fromEntries([0, 1, 2, 3, 4].map((index) => [`${index}.png`, flat(index * 60)]));
    expect(validationOf(await imported({ ...blanks, "5.png": scene(1) }))).toEqual(["5.png"]);
  });

  const frames = (shots, length, depth = (picture) => picture) =>
    Object.fromEntries(
      Array.from({ length: shots * length }, (_, index) => [
        `frame${index}.png`,
        depth(square(scene(Math.floor(index / length), 64), index % length, 0, 48)),
      ]),
    );

  test.each([undefined, twelveBits])("neighbouring frames stay on one side (%o)", async (depth) => {
    const held = validationOf(await imported(frames(4, 4, depth)));
    expect(held).toEqual([8, 9, 10, 11].map((index) => `frame${index}.png`));
  });

  test("of one unbroken shot the last frame is held out, and the user is told", async () => {
    const dataset = await imported(frames(1, 6));
    expect(validationOf(dataset)).toEqual(["frame5.png"]);
    expect(reasons(dataset.warnings)).toEqual(matching({ "frame5.png": /looks like frame/ }));
  });

  test("the tiles of one picture stay on one side", async () => {
    const dataset = await imported(scenes(9, (index) => `000${index % 3}_s00${index}.png`));
    expect(validationOf(dataset)).toEqual(["0001_s001.png", "0001_s004.png", "0001_s007.png"]);
  });

  test("a single picture trains", async () => {
    expect((await imported({ "a.png": scene(1) })).items[0].split).toBe("train");
  });
});

test("an import reports progress, gives thumbnails that show dim 12-bit data, and can be cancelled", async () => {
  const progress = [];
  const thumbnails = [];
  await imported(
    { "a.png": scene(1, 320, 200), "b.png": twelveBits(scene(2)) },
    {
      onProgress: (...counts) => progress.push(counts.join("/")),
      onThumbnail: (_, jpeg) => void thumbnails.push(jpeg),
    },
  );
  expect(progress).toEqual(["0/2", "1/2", "2/2"]);
  const pictures = await Promise.all(thumbnails.map(decodePicture));
  expect(pictures.map(({ width, height }) => `${width}×${height}`).sort()).toEqual(["160×100", "48×48"]);
  for (const { rgb } of pictures) expect(rgb.some((value) => value > 128)).toBe(true);

  const cancel = new AbortController();
  let reached = 0;
  const onProgress = (done) => {
    reached = done;
    if (done === 1) cancel.abort();
  };
  const check = vi.fn(pictureWork.check);
  const options = { signal: cancel.signal, onProgress, work: { ...pictureWork, check } };
  const many = scenes(100, (index) => `${index}.png`, 12);
  await expect(imported(many, options)).rejects.toThrow(/aborted/);
  expect(reached).toBeLessThan(10);
  expect(check.mock.calls.length).toBeLessThanOrEqual(filesAtOnce(0));
});

test("albums whose names only sound like HR and LR are asked about", async () => {
  const albums = scenes(12, (index) => `${index < 6 ? "High" : "Low"} Tatras/IMG_${index % 6}.png`, 96);
  const { choices } = await imported(albums).catch((error) => error);
  expect(choices).toEqual(["low_tatras", "plain"]);
  const answers = await Promise.all(choices.map((layout) => imported(albums, { layout })));
  expect(answers.map(({ items }) => items.length)).toEqual([6, 12]);
  expect((await imported(pairs(blurred, ["high", "low"]))).items).toHaveLength(3);
});

test("a folder's name that takes most pictures from training is pointed out", async () => {
  const { warnings } = await imported(
    scenes(5, (index) => `${index < 2 ? "Rome" : "Val Gardena"}/${index}.png`),
  );
  expect(reasons(warnings)).toEqual(matching({ "Val Gardena/2.png": /2 more validate.*only 2 to train on/ }));
});
