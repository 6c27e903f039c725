/** A clock that says when something is due again. */
export class Every {
  private last: number;

  constructor(
    private readonly milliseconds: number,
    dueAtOnce = false,
  ) {
    this.last = dueAtOnce ? Number.NEGATIVE_INFINITY : performance.now();
  }

  due(): boolean {
    const now = performance.now();
    if (now - this.last < this.milliseconds) return false;
    this.last = now;
    return true;
  }
}

const WINDOW_MILLISECONDS = 10_000;

/** Steps per second over the last few seconds, with validation and saving counted in. */
export class Pace {
  private readonly marks: { step: number; time: number }[] = [];

  stepsPerSecond(step: number): number {
    const { marks } = this;
    const time = performance.now();
    marks.push({ step, time });
    while (marks.length > 2 && time - marks[1].time > WINDOW_MILLISECONDS) marks.shift();
    return marks.length < 2 ? 0 : (1000 * (step - marks[0].step)) / (time - marks[0].time);
  }
}
