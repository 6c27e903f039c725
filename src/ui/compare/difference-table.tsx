import { Fragment, useState } from "react";
import type { MetricName } from "../../metrics/evaluate";
import { inspectModels } from "../../state/inspect";
import { saveFile } from "../../state/save-file";
import { studiesWorker } from "../../state/study-queue";
import { showFailure } from "../../state/toasts";
import type { Outcome, StudyRow } from "../../training/study-report";
import type { ListedStudy } from "../../worker/studies-api";
import { Button } from "../components/button";
import { Panel } from "../components/layout";
import { Explanation } from "../components/term";
import { Segmented } from "../components/toggles";
import { formatSigned } from "../format";
import { ExportButtons } from "./export-buttons";
import { formatMetric, metrics } from "./metrics";

const INTERVAL =
  "The mean of the differences from the baseline, seed by seed, with Student's 95% interval. Where the interval includes 0, the gain or loss may be noise, and more seeds would narrow it.";
const BEST =
  "The weights from the top of the validation curve, as papers often report. They were picked on the pictures that score them, so they flatter a little.";

export function DifferenceTable({ listed }: { listed: ListedStudy }) {
  const { id, study, report } = listed;
  const [metric, setMetric] = useState(study.metrics[0]);
  const rows = report.rows.filter((row) => row.metric === metric);
  if (rows.length === 0) {
    return (
      <Panel title="Differences">
        <p className="muted">
          Scores appear here as each run finishes, and intervals from the second seed on.
        </p>
      </Panel>
    );
  }
  const save = async (format: "csv" | "md") =>
    saveFile(`study.${format}`, await studiesWorker.table({ report, format }));
  const inspect = (arms: string[]) =>
    studiesWorker
      .keepModels({ id, arms })
      .then((models) => inspectModels(models, listed))
      .catch(showFailure);
  const options = study.metrics.map((value) => ({ value, label: metrics[value].title }));
  const actions = (
    <>
      <Segmented label="Metric" options={options} value={metric} onChange={setMetric} />
      <ExportButtons onExport={save} />
    </>
  );
  const headings = {
    last: "Last",
    best: (
      <Explanation title="Best" text={BEST}>
        Best
      </Explanation>
    ),
  };
  return (
    <Panel title="Differences" actions={actions}>
      <div className="compare-scroll">
        <table className="table">
          <thead>
            <tr>
              <th>Arm</th>
              <th className="number">Seeds</th>
              {Object.entries(headings).map(([which, heading]) => (
                <Fragment key={which}>
                  <th className="number">{heading}</th>
                  <th>
                    <Explanation title="95% interval" text={INTERVAL}>
                      Difference (95% interval)
                    </Explanation>
                  </th>
                </Fragment>
              ))}
              <td />
            </tr>
          </thead>
          {study.tests.map(({ name }) => (
            <TestRows
              key={name}
              rows={rows.filter(({ test }) => test === name)}
              baseline={study.arms[0].name}
              onInspect={inspect}
            />
          ))}
        </table>
      </div>
    </Panel>
  );
}

interface TestProps {
  rows: StudyRow[];
  baseline: string;
  onInspect(arms: string[]): void;
}

function TestRows({ rows, baseline, onInspect }: TestProps) {
  const [{ test, metric }] = rows;
  const protocols = metric === "lpips" ? ["AlexNet"] : [...new Set(rows.map(({ protocol }) => protocol))];
  return (
    <tbody>
      <tr className="compare-test">
        <th colSpan={7} scope="rowgroup">
          {test} <span className="hint">{[metrics[metric].title, ...protocols].join(" · ")}</span>
        </th>
      </tr>
      {rows.map(({ arm, versus, seeds, last, best }) => (
        <tr key={arm}>
          <td>
            {arm} {versus !== baseline && versus !== arm && <span className="hint">against {versus}</span>}
          </td>
          <td className="number">{seeds}</td>
          <OutcomeCells metric={metric} outcome={last} />
          <OutcomeCells metric={metric} outcome={best} />
          <td className="number">
            <Button variant="quiet" aria-label={`Inspect ${arm}`} onPress={() => onInspect([versus, arm])}>
              Inspect
            </Button>
          </td>
        </tr>
      ))}
    </tbody>
  );
}

function OutcomeCells({ metric, outcome }: { metric: MetricName; outcome: Outcome }) {
  const { mean, difference, verdict } = outcome;
  const signed = (value: number) => formatSigned(value, metrics[metric].digits);
  const { delta, low = null, high = null } = difference ?? {};
  return (
    <>
      <td className="number">{formatMetric(metric, mean)}</td>
      <td className="compare-difference">
        {delta !== undefined && <span>{signed(delta)} </span>}
        {low !== null && high !== null && (
          <span className="hint">
            ({signed(low)} to {signed(high)}){" "}
          </span>
        )}
        <span data-verdict={verdict}>{verdict}</span>
      </td>
    </>
  );
}
