import { useMemo, useState } from "react";
import type { ListedRun } from "../../state/runs";
import type { RunSummary } from "../../training/checkpoint";
import { CurveChart } from "../components/curve-chart";
import { Panel } from "../components/layout";
import { Segmented } from "../components/toggles";
import { chartOf, type Measure, measures } from "./run-figures";
import { ScoreHeadline } from "./score-headline";

const options = Object.entries(measures).map(([value, { title }]) => ({
  value: value as Measure,
  label: title,
}));

export function RunChart({ summary, others }: { summary: RunSummary; others: ListedRun[] }) {
  const [chosen, setChosen] = useState<Measure>();
  const { curves, step } = summary;
  // A run without validation pictures has only its loss to show.
  const measure = chosen ?? (curves.live || step < 100 ? "psnr" : "loss");
  const spec = useMemo(() => chartOf(summary, others, measure), [summary, others, measure]);
  return (
    <Panel className="run-chart">
      <header>
        <ScoreHeadline summary={summary} />
        <Segmented label="Curve" options={options} value={measure} onChange={setChosen} />
      </header>
      <CurveChart {...spec} />
    </Panel>
  );
}
