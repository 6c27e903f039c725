import { type CutBox, cutBlurPicture } from "../augment/picture-cutblur";
import { selectItems } from "../datasets/selection";
import { encodePicture } from "../image/codec";
import type { Box, Picture, Plane, Size } from "../image/picture";
import { bicubic, evaluatePairs, type Scores, unchanged } from "../metrics/evaluate";
import { residualMap } from "../metrics/residual";
import type { Entry } from "../models/spec";
import { calibrationPairs } from "../training/live-set";
import { describeGiven } from "../training/model-table";
import { splitFor } from "../training/model-test";
import { type Analysis, analysePicture } from "../uncertainty/analyse";
import { calibrate } from "../uncertainty/calibration";
import { UncertaintyMapper } from "../uncertainty/monte-carlo";
import { forgetSubject, loadSubject, type Subject, type SubjectRequest } from "./inspect-subject";
import { loadModel, type ModelKey, type NamedModel } from "./model-source";
import { sharedEngine } from "./shared-engine";
import { openDataset } from "./shared-store";
import type { Activity, Task } from "./task";

/** The degraded picture, the truth itself, or CutBlur's mix of the two. An unset box is the middle. */
export type Given = "lr" | "hr" | (Pick<CutBox, "sharp"> & { box?: Box });

export interface Answer {
  id: string;
  name: string;
  picture: Picture;
  /** Given a truth. */
  check?: { residual: Plane; scores: Scores; protocol: string };
}

export type Scene = Pick<Subject, "name" | "size" | "target" | "trimmed">;

export interface Comparison extends Scene {
  /** Bicubic, or the input where that needs no enlarging; then each model. */
  answers: Answer[];
  degradation: string;
  box?: Box;
}

export interface Inspection extends Scene {
  modelName: string;
  analysis: Analysis;
}

interface OpenModel extends NamedModel {
  mapper: UncertaintyMapper;
  /** So that adding a model does not run the others again. */
  latest?: { subject: Subject; given: string; answer: Answer };
}

/** The models in view keep their compiled programs, so that a moved box is answered at once. */
const open = new Map<ModelKey, Promise<OpenModel>>();

function openOnly(keys: ModelKey[]): Promise<OpenModel[]> {
  for (const [key, opening] of open) {
    if (keys.includes(key)) continue;
    open.delete(key);
    opening.then(
      ({ mapper }) => mapper.dispose(),
      () => {}, // Whoever asked for it has been told.
    );
  }
  return Promise.all(
    keys.map((key) => {
      const opening = open.get(key) ?? openModel(key);
      open.set(key, opening);
      opening.catch(() => open.delete(key));
      return opening;
    }),
  );
}

async function openModel(key: ModelKey): Promise<OpenModel> {
  const named = await loadModel(key);
  return { ...named, mapper: new UncertaintyMapper(await sharedEngine(), named.model) };
}

export async function close(): Promise<void> {
  forgetSubject();
  await openOnly([]);
}

const sceneOf = ({ name, size, target, trimmed }: Subject): Scene => ({ name, size, target, trimmed });

/** One picture through several models. The first of them settles what the request leaves open. */
export async function compare(
  request: { subject: SubjectRequest; models: ModelKey[]; given: Given },
  { signal, emit }: Task<Activity>,
): Promise<Comparison> {
  const models = await openOnly(request.models);
  const subject = await loadSubject(request.subject, models[0].model);
  const { input, target, size } = subject;
  const given = JSON.stringify(request.given);
  const cut =
    typeof request.given === "object"
      ? { ...request.given, box: fitBox(size, request.given.box) }
      : undefined;
  const inputFor = (entry: Entry) => {
    if (!target || request.given === "lr") return input;
    return cut ? cutBlurPicture(input, target, cut, entry) : target;
  };

  const first = inputFor(models[0].model.spec.entry);
  const baseline = first.width < size.width ? "Bicubic" : "Input";
  const answers = [await answerOf("baseline", baseline, await bicubic(first, size), subject)];
  for (const [index, opened] of models.entries()) {
    const { name, model, mapper } = opened;
    if (opened.latest?.subject !== subject || opened.latest.given !== given) {
      const onProgress = (share: number) =>
        emit({ activity: name, done: index + share, total: models.length });
      const picture = await mapper.restore(inputFor(model.spec.entry), size, { signal, onProgress });
      opened.latest = {
        subject,
        given,
        answer: await answerOf(request.models[index], name, picture, subject),
      };
    }
    answers.push(opened.latest.answer);
  }
  return { ...sceneOf(subject), answers, degradation: describeGiven(subject.recipe, "lr"), box: cut?.box };
}

/** `box` if it lies within `size`, and else the middle. */
function fitBox({ width, height }: Size, box?: Box): Box {
  if (box && box.left + box.width <= width && box.top + box.height <= height) return box;
  return { left: width >> 2, top: height >> 2, width: width >> 1, height: height >> 1 };
}

async function answerOf(id: string, name: string, picture: Picture, subject: Subject): Promise<Answer> {
  const { target, protocol } = subject;
  if (!target) return { id, name, picture };
  const pair = { name: subject.name, input: picture, target };
  const scored = await evaluatePairs([pair], unchanged, { protocol, metrics: ["psnr", "ssim"] });
  const check = { residual: residualMap(picture, target), scores: scored.mean, protocol: scored.protocol };
  return { id, name, picture, check };
}

interface AnalyseRequest {
  subject: SubjectRequest;
  model: ModelKey;
  passes: number;
  /** Fits the absolute scale on the other validation pictures of the subject's dataset. */
  calibrates: boolean;
}

export async function analyse(
  request: AnalyseRequest,
  { signal, emit }: Task<Activity>,
): Promise<Inspection> {
  const { source } = request.subject;
  const [{ name, model, mapper }] = await openOnly([request.model]);
  const subject = await loadSubject(request.subject, model);
  const sampling = { passes: request.passes, signal };

  let { calibration } = model;
  if (request.calibrates && "path" in source) {
    emit({ activity: "Calibrating", done: 0, total: 0 });
    const data = await openDataset(source.datasetId);
    const { items } = selectItems(data.dataset, subject.recipe, splitFor(data.dataset, [model]));
    const others = items.filter(({ hr }) => hr !== source.path);
    if (others.length === 0) throw new Error(`${data.dataset.name} has no other picture to calibrate on.`);
    calibration = await calibrate(
      mapper,
      calibrationPairs({ data, items: others }, subject.recipe),
      sampling,
    );
  }

  const onProgress = (done: number) =>
    emit({ activity: `${request.passes} passes with dropout`, done, total: 1 });
  const options = { ...sampling, explain: true, onProgress };
  const analysis = await analysePicture(mapper, { ...model, calibration }, subject, options);
  return { ...sceneOf(subject), modelName: name, analysis };
}

export const encodePng = (picture: Picture): Promise<Uint8Array> => encodePicture(picture, "png");
