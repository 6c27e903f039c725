// Which picture each patch of a run comes from, as a pure function of the seed and the patch's number.
//
// A cycle visits every picture once, in a fresh order. It is split into shifts: the pictures of one
// shift are in memory together and take turns, until each has given the patches of one visit.

import { Draws } from "../recipe/random";

export interface RotaPlan {
  pictures: number;
  perShift: number;
  /** The first cycles are short, and have `patches` each; the later ones have `laterPatches` for each picture. */
  opening: { cycles: number; patches: number };
  laterPatches: number;
}

export interface Turn {
  /** The index of the picture. */
  picture: number;
  /** Counted over all cycles. */
  shift: number;
  /** The number of the first patch of the next shift. */
  shiftEnd: number;
  /** How many patches this visit gives at most, and which of them this is. */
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
    const { pictures } = this.plan;
    const { cycle, length, inCycle } = this.cycleAt(patch);
    const startOf = (place: number) => Math.ceil((length * place) / pictures);
    const shift = Math.floor((inCycle * pictures) / (length * this.perShift));
    const first = shift * this.perShift;
    const members = Math.min(this.perShift, pictures - first);
    const inShift = inCycle - startOf(first);
    const shiftLength = startOf(first + members) - startOf(first);
    return {
      picture: this.orderOf(cycle)[first + (inShift % members)],
      shift: cycle * this.shiftsPerCycle + shift,
      shiftEnd: patch - inShift + shiftLength,
      patches: Math.ceil(shiftLength / members),
      round: Math.floor(inShift / members),
    };
  }

  /** The next turns from `patch` on, enough to meet each picture of a shift. */
  roundFrom(patch: number): Turn[] {
    return Array.from({ length: this.perShift }, (_, ahead) => this.turnAt(patch + ahead));
  }

  private cycleAt(patch: number): { cycle: number; length: number; inCycle: number } {
    const { pictures, opening, laterPatches } = this.plan;
    const past = patch - opening.cycles * opening.patches;
    const [before, place, length] =
      past < 0 ? [0, patch, opening.patches] : [opening.cycles, past, pictures * laterPatches];
    return { cycle: before + Math.floor(place / length), length, inCycle: place % length };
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
