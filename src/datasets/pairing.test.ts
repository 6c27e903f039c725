import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { AmbiguousLayoutError, PLAIN } from "./dataset";
import { layoutName, namedSplit } from "./layouts";
import { pairFiles } from "./pairing";
import { sift } from "./sift";

const pair = (paths, choice?) => pairFiles(sift(paths.map((path) => ({ path, size: 1 }))).pictures, choice);
const rowsOf = ({ matches }) => matches.map(({ hr, lrs }) => [hr, ...lrs].map(({ file }) => file.path));
const leftOut = ({ problems }) => problems.map(({ file }) => file).sort();

/** Each template is filled with three names. The first is HR, and the rest are its LR files. */
const filled = (templates) =>
  ["001", "002", "010"].map((name) => templates.map((path) => path.replaceAll("#", name)));

function expectPairs(rows, choice?) {
  const pairing = pair(rows.flat(), choice);
  expect(rowsOf(pairing).sort()).toEqual(rows.toSorted());
  expect(pairing.problems).toEqual([]);
  return pairing.matches;
}

describe("the public sets, as downloaded", () => {
  test.each([
    [
      "DIV2K",
      [2, 4],
      "DIV2K_train_HR/0#.png",
      "DIV2K_train_LR_bicubic/X2/0#x2.png",
      "DIV2K_train_LR_bicubic/X4/0#x4.png",
    ],
    ["DIV2K", [3], "DIV2K/DIV2K_valid_HR/0#.png", "DIV2K/DIV2K_valid_LR_unknown/X3/0#x3.png"],
    ["DIV2K", [4], "DIV2K_train_HR/0#.png", "DIV2K_train_LR_mild/0#x4m.png"],
    ["DIV2K", [4], "DIV2K_train_HR/0#.png", "DIV2K_train_LR_difficult/0#x4d.png"],
    ["DIV2K", [4], "DIV2K_valid_HR/0#.png", "DIV2K_valid_LR_wild/0#x4w.png"],
    ["DIV2K", [4], "DIV2K_train_HR_sub/0001_s#.png", "DIV2K_train_LR_bicubic/X4_sub/0001_s#.png"],
    [
      "DIV2K",
      [2],
      "DIV2K_train_HR/DIV2K_train_HR/0#.png",
      "DIV2K_train_LR_bicubic_X2/DIV2K_train_LR_bicubic/X2/0#x2.png",
    ],
    [
      "RealSR",
      [4],
      "RealSR (ICCV2019)/Canon/Train/4/Canon_#_HR.png",
      "RealSR (ICCV2019)/Canon/Train/4/Canon_#_LR4.png",
    ],
    ["Benchmark", [4], "Set5/HR/#.png", "Set5/LR_bicubic/X4/#x4.png"],
    ["Benchmark", [3], "BSDS100/GTmod12/#.png", "BSDS100/LRbicx3/#.png"],
    ["Benchmark", [4], "Set14/HR/#.png", "Set14/X4/#.png"],
    ["Benchmark", [2], "Flickr2K/Flickr2K_HR/000#.png", "Flickr2K/Flickr2K_LR_bicubic/X2/000#x2.png"],
    ["Benchmark", [4], "REDS/train_sharp/000/#.png", "REDS/train_sharp_bicubic/X4/000/#.png"],
    [
      "Benchmark (SelfExSR)",
      [undefined],
      "Set5/image_SRF_4/img_#_SRF_4_HR.png",
      "Set5/image_SRF_4/img_#_SRF_4_LR.png",
    ],
    ["RealSR", [4], "crops/test_HR/Canon_#_LR4.png", "crops/test_LR/Canon_#_LR4.png"],
    ["Pairs", [undefined], "GOPRO/train/GOPR0372/sharp/#.png", "GOPRO/train/GOPR0372/blur/#.png"],
    ["Pairs", [undefined], "SIDD/Data/#_S6/#_GT_SRGB_010.PNG", "SIDD/Data/#_S6/#_NOISY_SRGB_010.PNG"],
  ])("%s at %j, like %s", (layout, scales, ...templates) => {
    const matches = expectPairs(filled(templates));
    expect(layoutName(matches)).toBe(layout);
    expect(matches[0].lrs.map(({ scale }) => scale)).toEqual(scales);
  });

  test("RealSR pairs within each folder, though names repeat", () => {
    const rows = ["Canon", "Nikon"].flatMap((camera) =>
      ["Train", "Test"].flatMap((split) =>
        [2, 3, 4].map((scale) =>
          ["HR", `LR${scale}`].map(
            (side) => `RealSR(V3)/${camera}/${split}/${scale}/${camera}_001_${side}.png`,
          ),
        ),
      ),
    );
    for (const { hr } of expectPairs(rows)) {
      expect(namedSplit(hr)).toBe(hr.file.path.includes("Test") ? "validation" : "train");
    }
  });

  test("several benchmarks keep to their own folders", () => {
    expectPairs(
      ["Set5", "Set14"].map((set) => [`benchmark/${set}/HR/a.png`, `benchmark/${set}/LR_bicubic/X2/ax2.png`]),
    );
  });

  test("DIV2K's validation pictures stay so when moved into the training folder", () => {
    const { matches } = pair(["DIV2K_train_HR/0800.png", "DIV2K_train_HR/0801.png"]);
    expect(matches.map(({ hr }) => namedSplit(hr))).toEqual(["train", "validation"]);
  });

  test.each([
    ["BasicSR's uncropped copy", "Set5/original/a.png", "Set5/GTmod12/a.png", "Set5/LRbicx4/a.png"],
    [
      "another method's result",
      "x/img_001_SRF_2_SRCNN.png",
      "x/img_001_SRF_2_HR.png",
      "x/img_001_SRF_2_LR.png",
    ],
    [
      "DIV2K's ×8",
      "DIV2K_train_LR_x8/0001x8.png",
      "DIV2K_train_HR/0001.png",
      "DIV2K_train_LR_bicubic/X2/0001x2.png",
    ],
    [
      "DIV2K's second wild version",
      "DIV2K_train_LR_wild/0001x4w2.png",
      "DIV2K_train_HR/0001.png",
      "DIV2K_train_LR_wild/0001x4w1.png",
    ],
  ])("%s is named and left out", (_, extra, ...row) => {
    const pairing = pair([extra, ...row]);
    expect([rowsOf(pairing), leftOut(pairing)]).toEqual([[row], [extra]]);
  });
});

describe("pairs, as people name them", () => {
  test.each([
    ["hr/#.png", "lr/#.png"],
    ["GT/#.PNG", "LQ/#.jpg"],
    ["set/hq/#.tif", "set/lq/#_x4.webp"],
    ["HR/Shot #.v2.png", "LR/shot #.V2.JPEG"],
    ["hr/café #.png".normalize("NFC"), "lr/CAFÉ #.png".normalize("NFD")],
    ["写真/hr/桜#.png", "写真/lr/桜#.png"],
    ["hr/Снимок #.png", "lr/снимок #.png"],
    ["High Res/#.png", "Low-Res/#.png"],
    ["HighResolution/#.png", "LowResolution/#.png"],
    ["ground truth/#.png", "input/#.png"],
    ["HR project/hr/#.png", "HR project/lr/#.png"],
    ["trainHR/#.png", "trainLR/#.png"],
    ["train/hr/#.png", "train/lr/#.png"],
    ["hr/train/#.png", "lr/train/#.png"],
    ["hr_images/#.png", "lr_images/#.png"],
    ["imagesHR/#.png", "imagesLR/#.png"],
    ["hr/clip #/frame.png", "lr/clip #/frame.png"],
    ["frames/#.png", "small_lr/#.png"],
    ["hr_512/#.png", "lr_128/#.png"],
    ["hr/#_hr.png", "lr/#_lr.png"],
    ["hr/#.png", "lr/#_lr.png"],
    ["hr/#.png", "lr/#_small.png"],
    ["sharp/#_sharp.png", "blur/#_blur.png"],
    ["hr/low tide #.png", "lr/low tide #.png"],
    ["originals/#.png", "2x/#.png"],
    ["#_HR.png", "#_LR.png"],
    ["#HR.png", "#LR.png"],
    ["hr_#.png", "lr_#.png"],
    ["#.png", "#_x2.png"],
    ["scan #-clean.tif", "scan #-noisy.tif"],
    ["#_high.png", "#_low.png"],
    ["#_highres.png", "#_lowres.png"],
    ["sample #/gt.png", "sample #/input.png"],
    ["sample #/HR.png", "sample #/LR.png"],
    ["one/hr/#/1.png", "two/lr/#/1.png"],
    ["sequences/#/0001/im1.png", "vimeo_lr/sequences/#/0001/im1.png"],
  ])("%s with %s", (...templates) => {
    expectPairs(filled(templates));
  });

  test.each([
    ["hr#.png", "lr#.png"],
    ["HR/hr#.png", "LR/lr#.png"],
    ["cat_clean#.png", "cat_noisy#.png"],
  ])("in %s and %s, the number is no scale", (...templates) => {
    const rows = Array.from({ length: 12 }, (_, at) => templates.map((path) => path.replace("#", at + 1)));
    expect(expectPairs(rows).filter(({ lrs }) => lrs[0].scale)).toEqual([]);
  });

  test("a frame that lacks its partner does not take that of another clip", () => {
    const pairing = pair(["one/hr/a/1.png", "one/hr/b/2.png", "two/lr/a/2.png", "two/lr/b/2.png"]);
    expect(rowsOf(pairing)).toEqual([["one/hr/b/2.png", "two/lr/b/2.png"]]);
    expect(leftOut(pairing)).toEqual(["one/hr/a/1.png", "two/lr/a/2.png"]);
  });

  test("by name, never by position", () => {
    const pairing = pair(["hr/a.png", "hr/b.png", "hr/d.png", "lr/b.png", "lr/c.png", "lr/d.png"]);
    expect(rowsOf(pairing)).toEqual(["b", "d"].map((name) => [`hr/${name}.png`, `lr/${name}.png`]));
    expect(leftOut(pairing)).toEqual(["hr/a.png", "lr/c.png"]);
  });

  test("a missing bicubic LR file is made, with a warning", () => {
    const pairing = pair(["Set5/HR/a.png", "Set5/HR/b.png", "Set5/LR_bicubic/X2/ax2.png"]);
    expect(pairing.matches).toHaveLength(2);
    expect(pairing.warnings).toEqual([{ file: "Set5/HR/b.png", reason: expect.stringMatching(/bicubic/) }]);
  });
});

describe("plain pictures stay plain", () => {
  test.each([
    ["low light/a.jpg", "high street/b.jpg", "input/c.jpg"],
    ["clip 1/0001.png", "clip 2/0001.png", "clip 3/0001.png"],
    ["4x dataset/a.png", "4x dataset/b.png"],
    ["a.png", "a.jpg", "truck 4x4.png", "1920x1080.png"],
    ["tide_low.jpg", "tide_high.jpg", "beach.jpg", "cliff.jpg", "gull.jpg", "pier.jpg"],
    ["uhr.jpg", "Uhr 2.jpg", "DSLR.jpg", "night.jpg"],
  ])("%s and %s", (...paths) => {
    expectPairs(paths.map((path) => [path]));
  });

  test("one marked pair does not push out the photos beside it", () => {
    expectPairs([["logo_hr.png", "logo_lr.png"], ["a.png"], ["b.png"], ["c.png"]]);
  });
});

describe("where the layout is ambiguous, it asks", () => {
  const choicesFor = (paths) => {
    try {
      pair(paths);
    } catch (error) {
      return error instanceof AmbiguousLayoutError && error.choices;
    }
  };

  test("two kinds of LR at one scale", () => {
    const paths = [
      "DIV2K_train_HR/0001.png",
      "DIV2K_train_LR_bicubic/X2/0001x2.png",
      "DIV2K_train_LR_unknown/X2/0001x2.png",
    ];
    expect(choicesFor(paths)).toEqual(["lr_bicubic", "lr_unknown"]);
    expect(rowsOf(pair(paths, "lr_unknown"))).toEqual([[paths[0], paths[2]]]);
  });

  test("two kinds of LR that are their folders' whole names", () => {
    const paths = ["gt/a.png", "blur/a.png", "noisy/a.png"];
    expect(choicesFor(paths)).toEqual(["blur", "noisy"]);
    expect(rowsOf(pair(paths, "noisy"))).toEqual([[paths[0], paths[2]]]);
  });

  test("nothing but LR", () => {
    expect(choicesFor(["lr/a.png", "lr/b.png"])).toEqual([PLAIN]);
    expectPairs([["lr/a.png"], ["lr/b.png"]], PLAIN);
  });
});

test("any paths, in any order: each file is used or named, once", () => {
  const word = fc.constantFrom(
    "hr",
    "LR",
    "x2",
    "X4",
    "train",
    "val",
    "low",
    "a",
    "b",
    "é",
    "Set5",
    "bicubic",
    "..",
    "lr4",
  );
  const name = fc.array(word, { minLength: 1, maxLength: 2 }).map((words) => words.join("_"));
  const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => `${names.join("/")}.png`);
  const property = fc.property(fc.uniqueArray(path, { maxLength: 12 }), (paths) => {
    try {
      const pairing = pair(paths);
      expect([...rowsOf(pairing).flat(), ...leftOut(pairing)].sort()).toEqual(paths.toSorted());
      expect(rowsOf(pair(paths.toReversed()))).toEqual(rowsOf(pairing));
    } catch (error) {
      if (!(error instanceof AmbiguousLayoutError)) throw error;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
