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
/** Fewer could not tell a stall from a slow step. */
const FEWEST_SPANS = 3;

interface Mark {
  step: number;
  time: number;
}

/** Steps per second over the last few seconds, with validation and saving counted in. Zero until it is known. */
export class Pace {
  private readonly marks: Mark[] = [];

  stepsPerSecond(step: number): number {
    const { marks } = this;
    const time = performance.now();
    marks.push({ step, time });
    while (marks.length > FEWEST_SPANS + 1 && time - marks[1].time > WINDOW_MILLISECONDS) marks.shift();
    if (marks.length <= FEWEST_SPANS) return 0;
    const spanOf = (from: Mark, to: Mark) => ({ steps: to.step - from.step, time: to.time - from.time });
    const whole = spanOf(marks[0], { step, time });
    // A span that outweighs all the others is a stall, as when a laptop sleeps.
    const spans = marks.slice(1).map((mark, index) => spanOf(marks[index], mark));
    const stall = spans.find((span) => span.time > whole.time / 2) ?? { steps: 0, time: 0 };
    return (1000 * (whole.steps - stall.steps)) / (whole.time - stall.time);
  }
}
