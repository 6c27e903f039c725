// Muon's orthogonalisation (Jordan et al., 2024, https://kellerjordan.github.io/posts/muon/).
import * as tf from "@tensorflow/tfjs-core";
import { kernels, type Matrices } from "./kernels";
import { permute } from "./rearrange";
import { term } from "./term";

const [A, B, C] = [3.4445, -4.775, 2.0315];
const ITERATIONS = 5;
const NORM_EPSILON = 1e-7;

/** Inside a program: brings each matrix's singular values close to 1, by Newton–Schulz iteration. */
export function orthogonalise(matrices: Matrices): void {
  const { map, multiply, loadMatrices, storeMatrices } = kernels();
  // Both orientations give the same result, and the tall one has the smaller Gram matrix.
  const turn = (x: tf.Tensor3D) => (matrices.rows < matrices.columns ? permute(x, x.shape, [0, 2, 1]) : x);
  tf.tidy(() => {
    const raw = loadMatrices(matrices);
    const [squares] = map([], { terms: [term(raw).mul(raw)], shape: [raw.shape[0], 1, 1] });
    let x = turn(map([term(raw).div(term(squares).sqrt().add(NORM_EPSILON))])[0] as tf.Tensor3D);
    for (let iteration = 0; iteration < ITERATIONS; iteration++) {
      const gram = multiply({ a: x, b: x, transposeA: true });
      const polynomial = multiply({ a: gram, b: gram, alpha: C, plus: { beta: B, addend: gram } });
      x = multiply({ a: x, b: polynomial, plus: { beta: A, addend: x } });
    }
    storeMatrices(matrices, turn(x));
  });
}
