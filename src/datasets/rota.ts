// Which picture each patch of a run comes from, as a pure function of the seed and the patch's number.
//
// A cycle visits every picture once, in a fresh order. It is split into shifts: the pictures of one
// shift are in memory together and take turns, until each has given the patches of one visit.

import { Draws } from "../recipe/random";

export interface RotaPlan {
  pictures: number;
  perShift: number;
  /** The patches of one visit, in the first cycle and in the later ones. */
  firstPatches: number;
  laterPatches: number;
}

export interface Turn {
  /** The index of the picture. */
  picture: number;
  /** Counted over all cycles. */
  shift: number;
  /** The number of the first patch of the next shift. */
  shiftEnd: number;
  /** How many patches this visit gives, and which of them this is. */
  patches: number;
  round: number;
}

export class Rota {
  private readonly shiftsPerCycle: number;
  private readonly perShift: number;
  private readonly orders = new Map<number, number[]>();

  constructor(
    private readonly plan: RotaPlan,
    private readonly seed: number,
  ) {
    this.shiftsPerCycle = Math.ceil(plan.pictures / plan.perShift);
    this.perShift = Math.ceil(plan.pictures / this.shiftsPerCycle);
  }

  turnAt(patch: number): Turn {
    const { pictures, firstPatches, laterPatches } = this.plan;
    const firstLength = pictures * firstPatches;
    const cycle = patch < firstLength ? 0 : 1 + Math.floor((patch - firstLength) / (pictures * laterPatches));
    const patches = cycle === 0 ? firstPatches : laterPatches;
    const inCycle = cycle === 0 ? patch : (patch - firstLength) % (pictures * patches);

    const shift = Math.floor(inCycle / (this.perShift * patches));
    const first = shift * this.perShift;
    const members = Math.min(this.perShift, pictures - first);
    const inShift = inCycle - first * patches;
    return {
      picture: this.orderOf(cycle)[first + (inShift % members)],
      shift: cycle * this.shiftsPerCycle + shift,
      shiftEnd: patch - inShift + members * patches,
      patches,
      round: Math.floor(inShift / members),
    };
  }

  /** The next turns from `patch` on, enough to meet each picture of a shift. */
  roundFrom(patch: number): Turn[] {
    return Array.from({ length: this.perShift }, (_, ahead) => this.turnAt(patch + ahead));
  }

  private orderOf(cycle: number): number[] {
    const known = this.orders.get(cycle);
    if (known) return known;
    if (this.orders.size > 3) this.orders.clear();
    const order = new Draws(this.seed, "picture order", cycle).permutation(this.plan.pictures);
    this.orders.set(cycle, order);
    return order;
  }
}
