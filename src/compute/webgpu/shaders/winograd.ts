// The transforms of Winograd's F(4×4, 3×3), which needs a quarter of a 3×3 convolution's multiplications
// (Lavin and Gray, 2016): Y = Aᵀ[(G g Gᵀ) ⊙ (Bᵀ d B)]A. Transformed tensors are [items, 36, channels],
// so that a thread's 36 points lie close together.
import { type Destination, finishing } from "./finish";
import { float, forEachIndex, lines, quadsIn, type Shader, type View, widthOf } from "./shader";

type Matrix = readonly (readonly number[])[];

export const POINTS = 36;

const B_TRANSPOSED: Matrix = [
  [4, 0, -5, 0, 1, 0],
  [0, -4, -4, 1, 1, 0],
  [0, 4, -4, -1, 1, 0],
  [0, -2, -1, 2, 1, 0],
  [0, 2, -1, -2, 1, 0],
  [0, 4, 0, -5, 0, 1],
];
const G: Matrix = [
  [1 / 4, 0, 0],
  [-1 / 6, -1 / 6, -1 / 6],
  [-1 / 6, 1 / 6, -1 / 6],
  [1 / 24, 1 / 12, 1 / 6],
  [1 / 24, -1 / 12, 1 / 6],
  [0, 0, 1],
];
const A_TRANSPOSED: Matrix = [
  [1, 1, 1, 1, 1, 0],
  [0, 1, -1, 2, -2, 0],
  [0, 1, 1, 4, 4, 0],
  [0, 1, -1, 8, -8, 1],
];

const transpose = (matrix: Matrix): Matrix => matrix[0].map((_, column) => matrix.map((row) => row[column]));

/** How many 4×4 tiles cover a batch of pictures. */
export const tilesIn = ([n, height, width]: readonly number[]): number =>
  n * quadsIn(height) * quadsIn(width);

interface Transform {
  matrix: Matrix;
  transformed: View;
  prelude?: string;
  load(row: number, column: number): string;
  save(row: number, column: number, value: string): string;
}

/** Each thread takes one `quad` of one `item`, and maps its square X to M·X·Mᵀ. */
function transform({ matrix, transformed, prelude = "", load, save }: Transform) {
  const [to, from] = [matrix.length, matrix[0].length];
  const quads = quadsIn(widthOf(transformed));
  const mix = (row: number, value: (index: number) => string) =>
    matrix[row]
      .flatMap((weight, index) =>
        weight === 0 ? [] : [weight === 1 ? value(index) : `${float(weight)} * ${value(index)}`],
      )
      .join(" + ");
  const alongRow = (i: number) => /* wgsl */ `
    ${lines(from, (j) => `let x${i}${j} = ${load(i, j)};`)}
    ${lines(to, (j) => `let half${i}${j} = ${mix(j, (k) => `x${i}${k}`)};`)}`;
  return forEachIndex(
    transformed.shape[0] * quads,
    /* wgsl */ `
    let item = index / ${quads};
    let quad = index % ${quads};
    ${prelude}
    ${lines(from, alongRow)}
    ${lines(to, (i) =>
      lines(to, (j) =>
        save(
          i,
          j,
          mix(i, (k) => `half${k}${j}`),
        ),
      ),
    )}`,
  );
}

const point = (row: number, column: number) => `item * ${POINTS} + ${6 * row + column}`;

const intoPoints = (transformed: View) => ({
  transformed,
  save: (row: number, column: number, value: string) => `points_set(${point(row, column)}, quad, ${value});`,
});

const fromPoints = (transformed: View) => ({
  transformed,
  load: (row: number, column: number) => `points_at(${point(row, column)}, quad)`,
});

/** Finds tile `item` of the pictures `tiled` in `picture`, moved up and left by `padding`. */
function tileOf(picture: View, tiled: readonly number[], padding: number) {
  const [, height, width] = picture.shape;
  const [down, across] = [quadsIn(tiled[1]), quadsIn(tiled[2])];
  return {
    prelude: /* wgsl */ `
      let top = item / ${across} % ${down} * 4 - ${padding};
      let left = item % ${across} * 4 - ${padding};
      let corner = (item / ${down * across} * ${height} + top) * ${width} + left;`,
    pixel: (row: number, column: number) => `corner + ${row * width + column}`,
    inside: (row: number, column: number) =>
      `(u32(top + ${row}) < ${height}) & (u32(left + ${column}) < ${width})`,
  };
}

function pictureTransform(
  matrix: Matrix,
  picture: View,
  tiled: readonly number[],
  padding: number,
  points: View,
) {
  const { prelude, pixel, inside } = tileOf(picture, tiled, padding);
  const load = (i: number, j: number) => `select(vec4f(), picture_at(${pixel(i, j)}, quad), ${inside(i, j)})`;
  return {
    reads: { picture },
    writes: { points },
    ...transform({ matrix, prelude, load, ...intoPoints(points) }),
  };
}

export const inputTransform = (
  x: View,
  outputShape: readonly number[],
  padding: number,
  points: View,
): Shader => ({
  name: "Winograd input",
  ...pictureTransform(B_TRANSPOSED, x, outputShape, padding, points),
});

/** The adjoint of `outputTransform`. */
export const outputGradientTransform = (dy: View, points: View): Shader => ({
  name: "Winograd output gradient",
  ...pictureTransform(transpose(A_TRANSPOSED), dy, dy.shape, 0, points),
});

export function outputTransform(points: View, destination: Destination): Shader {
  const { prelude, pixel, inside } = tileOf(destination.y, destination.y.shape, 0);
  const save = (i: number, j: number, value: string) =>
    `if (${inside(i, j)}) { finish(${pixel(i, j)}, 0, quad, ${value}); }`;
  const finish = finishing(destination, 1);
  return {
    ...finish,
    name: "Winograd output",
    reads: { ...finish.reads, points },
    ...transform({ matrix: A_TRANSPOSED, prelude, save, ...fromPoints(points) }),
  };
}

export function filterTransform(taps: View, turned: boolean, points: View): Shader {
  const load = (i: number, j: number) =>
    `taps_at(${(turned ? 8 - 3 * i - j : 3 * i + j) * taps.shape[2]} + item, quad)`;
  return {
    name: "Winograd filter",
    reads: { taps },
    writes: { points },
    ...transform({ matrix: G, load, ...intoPoints(points) }),
  };
}

/** The adjoint of `filterTransform`. */
export function filterGradientTransform(points: View, taps: View): Shader {
  const save = (i: number, j: number, value: string) =>
    `taps_set(${(3 * i + j) * taps.shape[2]} + item, quad, ${value});`;
  return {
    name: "Winograd filter gradient",
    reads: { points },
    writes: { taps },
    ...transform({ matrix: transpose(G), save, ...fromPoints(points) }),
  };
}
