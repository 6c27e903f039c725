// Randomness is a pure function of (seed, purpose, position): nothing outlives the draws of one step or
// one sample, so a resumed run equals an unbroken one, and one purpose never disturbs another.

/** The finaliser of MurmurHash3: each input bit reaches every output bit. */
function mix(word: number): number {
  let x = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return (x ^ (x >>> 16)) >>> 0;
}

const GOLDEN_RATIO = 0x9e3779b9;

/** The draws of one purpose at one position, such as `new Draws(seed, "patch", step, sample)`. */
export class Draws {
  // Two words, so that the millions of keys of a long run do not collide.
  private low = 1;
  private high = 2;
  private count = 0;

  constructor(seed: number, purpose: string, ...position: number[]) {
    for (const word of [seed, ...Array.from(purpose, (letter) => letter.charCodeAt(0)), ...position]) {
      this.low = mix((this.low ^ word) + GOLDEN_RATIO);
      this.high = mix(this.high + this.low + word);
    }
  }

  /** Uniform in [from, to). */
  uniform(from = 0, to = 1): number {
    const word = mix(mix(this.low + Math.imul(++this.count, GOLDEN_RATIO)) ^ this.high);
    return from + ((to - from) * word) / 2 ** 32;
  }

  /** One of 0 … count − 1. */
  integer(count: number): number {
    return Math.floor(this.uniform(0, count));
  }

  chance(probability: number): boolean {
    return this.uniform() < probability;
  }

  normal(mean = 0, deviation = 1): number {
    const radius = Math.sqrt(-2 * Math.log(1 - this.uniform()));
    return mean + deviation * radius * Math.cos(this.uniform(0, 2 * Math.PI));
  }

  /** Beta(alpha, alpha). */
  beta(alpha: number): number {
    return 1 / (1 + Math.exp(this.logGamma(alpha) - this.logGamma(alpha)));
  }

  /** An index, with a probability in proportion to its weight. */
  weighted(weights: readonly number[]): number {
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    let rest = this.uniform(0, total);
    for (const [index, weight] of weights.entries()) {
      rest -= weight;
      if (rest < 0) return index;
    }
    return weights.findLastIndex((weight) => weight > 0);
  }

  permutation(count: number): number[] {
    const order = Array.from({ length: count }, (_, index) => index);
    for (let last = count - 1; last > 0; last--) {
      const other = this.integer(last + 1);
      [order[last], order[other]] = [order[other], order[last]];
    }
    return order;
  }

  /** The logarithm of a Gamma draw (Marsaglia and Tsang, 2000); small shapes would underflow without it. */
  private logGamma(shape: number): number {
    if (shape < 1) return this.logGamma(shape + 1) + Math.log(1 - this.uniform()) / shape;
    const d = shape - 1 / 3;
    for (;;) {
      const x = this.normal();
      const v = (1 + x / Math.sqrt(9 * d)) ** 3;
      if (v > 0 && Math.log(1 - this.uniform()) < x ** 2 / 2 + d * (1 - v + Math.log(v)))
        return Math.log(d * v);
    }
  }
}
