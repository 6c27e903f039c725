import type { Curves } from "./checkpoint";

/** More than any screen can show, and few enough to store and send often. */
const MAX_LOSS_POINTS = 1024;

/** Adds one step's loss. Points are means over equal windows, which double whenever there are too many. */
export function addLoss(points: Curves["loss"], step: number, value: number): void {
  const last = points.at(-1);
  const point = { step, value, count: 1 };
  if (last && last.count < points[0].count) points[points.length - 1] = join(last, point);
  else points.push(point);

  if (points.length > MAX_LOSS_POINTS) {
    const pairs = points.flatMap((_, index) => (index % 2 === 0 ? [points.slice(index, index + 2)] : []));
    points.splice(0, points.length, ...pairs.map((pair) => pair.reduce(join)));
  }
}

function join(first: Curves["loss"][number], second: Curves["loss"][number]): Curves["loss"][number] {
  const count = first.count + second.count;
  return {
    step: second.step,
    count,
    value: (first.value * first.count + second.value * second.count) / count,
  };
}
