// From dropped files to a dataset. Drops wait their turn, and one that needs the user's word waits for that.

import { create } from "zustand";
import { freeName } from "../recipe/titles";
import type { ImportRequest, LayoutQuestion } from "../worker/datasets-api";
import type { PickedFile } from "../worker/task";
import { nameDrop } from "./dataset-names";
import { type ListedDataset, refreshDatasets, runImport } from "./datasets";
import { navigate, useRoute } from "./route";
import { isCancellation, messageOf, notify, showFailure } from "./toasts";

/** An import that failed, or that needs an answer. */
export interface Holdup {
  id: number;
  tone: "warning" | "error";
  text: string;
  choices: { label: string; request: ImportRequest }[];
  /** LR pictures that join the drop which brings their HR pictures. */
  orphans?: PickedFile[];
}

export const useHoldups = create<{ holdups: Holdup[] }>(() => ({ holdups: [] }));

let holdupCount = 0;
let turn = Promise.resolve();

function inTurn(work: () => Promise<void>): void {
  turn = turn.then(work).catch(showFailure);
}

const nameOf = (files: PickedFile[]) => nameDrop(files.map(({ path }) => path));

export function dismissHoldup(holdup: Holdup): void {
  useHoldups.setState(({ holdups }) => ({ holdups: holdups.filter((other) => other !== holdup) }));
}

export const submitImport = (request: ImportRequest): void => inTurn(() => attempt(request));

let catcher: { id: string; onDrop(): void } | undefined;

/** Drops go to this dataset, until the function that is returned is called. */
export function catchDrops(wanted: typeof catcher): () => void {
  catcher = wanted;
  return () => {
    catcher = undefined;
  };
}

/** Makes a dataset of the files, or adds them to the one that they are a part of, such as DIV2K's next zip. */
export function importDropped(dropped: PickedFile[]): void {
  if (catcher) {
    submitImport({ files: dropped, into: { id: catcher.id } });
    catcher.onDrop();
    return;
  }
  inTurn(async () => {
    const { name, partOf } = nameOf(dropped);
    const { holdups } = useHoldups.getState();
    const waiting = holdups.find(({ orphans }) => orphans && nameOf(orphans).partOf === partOf);
    for (const holdup of holdups) if (holdup === waiting || holdup.tone === "error") dismissHoldup(holdup);

    const files = [...(waiting?.orphans ?? []), ...dropped];
    const datasets = await refreshDatasets();
    const whole = datasets.find((dataset) => dataset.name === partOf);
    await attempt({ files, into: whole ? { id: whole.id } : { name: freeName(name, datasets) } }, waiting);
  });
}

/** `answered` is the holdup whose files are among these. They wait on if this fails. */
async function attempt(request: ImportRequest, answered?: Holdup): Promise<void> {
  try {
    const outcome = await runImport(request);
    if ("question" in outcome) return holdUp(askAbout(request, outcome, await refreshDatasets()));
    if ("id" in request.into) notify(`The files were added to ${outcome.name}.`);
    if (useRoute.getState().screen === "data") navigate("data", outcome.id);
    else notify(`${outcome.name} is ready to train on.`);
  } catch (error) {
    if (answered) holdUp(answered);
    if (isCancellation(error)) return;
    const { files, into } = request;
    const apart = { files, into: { name: freeName(nameOf(files).name, await refreshDatasets()) } };
    const choices: Holdup["choices"] = "id" in into ? [{ label: "Make a new dataset", request: apart }] : [];
    const mayPass = ["InUseError", "StorageFullError"].includes((error as Error).name);
    if (mayPass) choices.unshift({ label: "Try again", request });
    holdUp({ tone: "error", text: messageOf(error), choices });
  }
}

function askAbout(
  request: ImportRequest,
  asked: LayoutQuestion,
  datasets: ListedDataset[],
): Omit<Holdup, "id"> {
  const { files } = request;
  const choices: Holdup["choices"] = asked.choices.map(({ layout, label }) => ({
    label,
    request: { ...request, layout },
  }));
  const open = datasets.find(({ id }) => id === useRoute.getState().detail) ?? datasets.at(0);
  if (asked.lacksHr && open)
    choices.unshift({ label: `Add to ${open.name}`, request: { files, into: { id: open.id } } });
  return { tone: "warning", text: asked.question, choices, orphans: asked.lacksHr ? files : undefined };
}

function holdUp(holdup: Omit<Holdup, "id">): void {
  useHoldups.setState(({ holdups }) => ({ holdups: [...holdups, { ...holdup, id: holdupCount++ }] }));
  if (useRoute.getState().screen !== "data")
    notify("An import has stopped. The Data screen says why.", "warning");
}
