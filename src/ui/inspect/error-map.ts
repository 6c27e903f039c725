import type { Plane } from "../../image/picture";
import type { Pane } from "../components/viewer/viewer";

/** A map in grey levels of error. All of them share one scale, so that their colours can be compared. */
export function errorMap(source: Plane, max: number): Pick<Pane, "layers" | "legend"> {
  const scale = { map: "inferno", max } as const;
  return { layers: [{ kind: "heat", source, ...scale }], legend: { ...scale, unit: "grey levels" } };
}
