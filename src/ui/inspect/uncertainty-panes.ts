// What each of the uncertainty views shows.

import type { Plane } from "../../image/picture";
import type { Inspection } from "../../worker/inspect-api";
import { type Layer, pictureLayer } from "../components/viewer/layers";
import type { Pane } from "../components/viewer/viewer";
import { errorMap } from "./error-map";

export interface Looks {
  absolute: boolean;
  opacity: number;
  threshold: number;
  errorMax: number;
}

export interface UncertaintyViewKind {
  label: string;
  panes: Pane[];
}

const COLOURS = { hard: 0xff40c8, edge: 0x00c8ff, corner: 0xff9a00 };

const complements = new WeakMap<Plane, Plane>();

/** The same object each time, as the viewer repaints a layer whose source has changed. */
function oneMinus(plane: Plane): Plane {
  const complement = complements.get(plane) ?? { ...plane, values: plane.values.map((value) => 1 - value) };
  complements.set(plane, complement);
  return complement;
}

function uncertaintyMap(source: Plane<ArrayLike<number>>, max: number, unit: string) {
  const scale = { map: "viridis", max } as const;
  return { layers: [{ kind: "heat", source, ...scale }] satisfies Layer[], legend: { ...scale, unit } };
}

/** The level that only 1% of the pixels exceed. A scale that reached the highest would leave the map dark. */
function brightLevel({ histogram, eum }: Inspection["analysis"]): number {
  let level = histogram.length - 1;
  for (let above = histogram[level]; level > 1 && above < eum.values.length / 100; )
    above += histogram[--level];
  return level;
}

const pane = (title: string, content: Omit<Pane, "id" | "title">): Pane => ({ id: title, title, ...content });

/** Only the views that this model and picture allow. */
export function uncertaintyViews({ analysis, target }: Inspection, looks: Looks): UncertaintyViewKind[] {
  const { picture, eum, expectedError, check, harris, branches } = analysis;
  const { opacity, threshold, errorMax } = looks;
  const result = pictureLayer(picture);
  const mask = (source: Plane<Uint8Array>, above: number, colour: number): Layer => ({
    kind: "mask",
    source,
    above,
    colour,
    opacity,
  });
  const inGreyLevels = (title: string, map: Plane & { mean: number }) =>
    pane(title, { caption: `Mean ${map.mean.toFixed(2)}`, ...errorMap(map, errorMax) });

  const map =
    looks.absolute && expectedError
      ? inGreyLevels("Expected error", expectedError)
      : pane("EUM", uncertaintyMap(eum, brightLevel(analysis), "to 255"));
  const hard = pane("Hard map", {
    caption: `Pink: the EUM is above ${threshold}`,
    layers: [result, mask(eum, threshold, COLOURS.hard)],
  });

  const views = [
    { label: "Map", panes: [{ ...map, layers: [result, { ...map.layers[0], opacity }] }, hard] },
  ];
  if (check) views.push({ label: "True error", panes: [map, inGreyLevels("True error", check.error)] });
  if (harris) {
    const layers = [
      pictureLayer(target ?? picture),
      mask(harris, 0, COLOURS.edge),
      mask(harris, 1, COLOURS.corner),
    ];
    const components = pane("Harris components", {
      caption: "Blue: edges. Orange: corners. Clear: flat",
      layers,
    });
    views.push({ label: "Harris", panes: [components, hard] });
  }
  if (branches) {
    const masks = [
      pane("Easy mask", uncertaintyMap(oneMinus(branches.hardMask), 1, "(weight)")),
      pane("Hard mask", uncertaintyMap(branches.hardMask, 1, "(weight)")),
    ];
    const pictures = [
      pane("Easy branch", { layers: [pictureLayer(branches.easy)] }),
      pane("Hard branch", { layers: [pictureLayer(branches.hard)] }),
      pane("Result", { layers: [result] }),
    ];
    views.push({ label: "Masks", panes: masks }, { label: "Branches", panes: pictures });
  }
  return views;
}
