import type { Check } from "../../uncertainty/analyse";
import { Panel } from "../components/layout";
import { Explanation } from "../components/term";

const TITLE = "How well does the map rank the error?";

const lines = [
  { key: "uncertainty", label: "EUM", colour: "var(--series-1)" },
  { key: "edges", label: "Edge map", colour: "var(--series-2)" },
  { key: "ideal", label: "Best possible", colour: "var(--muted)" },
] as const;

/** The sparsification curves and rank correlations of the EUM, and of a baseline that needs no network. */
export function RankingPanel({ check }: { check?: Check }) {
  if (!check) {
    return (
      <Panel title={TITLE}>
        <p className="muted">
          That takes the true picture. Open a sharp one as the truth, or choose a dataset.
        </p>
      </Panel>
    );
  }
  const top = Math.max(...lines.flatMap(({ key }) => check[key].sparsification));
  const pointsOf = (errors: number[]) =>
    errors.map((error, step) => `${step / errors.length},${top > 0 ? 1 - error / top : 1}`).join(" ");

  return (
    <Panel title={TITLE}>
      <div className="ranking">
        <figure className="sparsification hint">
          <span>{top.toFixed(1)}</span>
          <svg viewBox="0 0 1 1" preserveAspectRatio="none" role="img" aria-label="Sparsification curves">
            {lines.toReversed().map(({ key, colour }) => (
              <polyline key={key} stroke={colour} points={pointsOf(check[key].sparsification)} />
            ))}
          </svg>
          <span>0</span>
          <figcaption>
            0%
            <Explanation
              title="Sparsification curve"
              text="The mean error that remains, in grey levels, as the pixels that a map ranks highest are removed. The faster it falls, the better the map."
            >
              Error left, by pixels removed
            </Explanation>
            100%
          </figcaption>
        </figure>
        <div className="correlations">
          <Explanation
            title="Rank correlation"
            text="Spearman's, between a map and the true error: 1 is a perfect order and 0 is none. The edge map needs no network, so it is the baseline to beat."
          >
            Rank correlation
          </Explanation>
          <dl>
            {lines.map(({ key, label, colour }) => (
              <div key={key} style={{ borderColor: colour }}>
                <dt>{label}</dt>
                <dd>{check[key].correlation.toFixed(2)}</dd>
              </div>
            ))}
          </dl>
        </div>
      </div>
    </Panel>
  );
}
