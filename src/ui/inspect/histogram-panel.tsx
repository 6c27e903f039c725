import { Slider, SliderThumb, SliderTrack } from "react-aria-components";
import type { Analysis } from "../../uncertainty/analyse";
import { Button } from "../components/button";
import { Facts, Panel } from "../components/layout";
import { Term } from "../components/term";

interface Props {
  analysis: Analysis;
  threshold: number;
  onChange(threshold: number): void;
}

const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);

/** How many pixels have each level of the EUM, with the threshold between easy and hard to drag. */
export function HistogramPanel({ analysis, threshold, onChange }: Props) {
  const { histogram, check, threshold: otsu } = analysis;
  // Most pixels are near zero, so a linear axis would show one bar.
  const tallest = Math.log1p(Math.max(...histogram));
  const bars = (from: number, to: number) =>
    histogram
      .slice(from, to)
      .map((count, index) => `M${from + index} 1v${-Math.log1p(count) / tallest}h1V1z`)
      .join("");
  const hardShare = sum(histogram.slice(threshold + 1)) / sum(histogram);
  const ratio = check?.hardToEasy[threshold];

  return (
    <Panel
      title="Pixels at each EUM level (log scale)"
      actions={
        <Button variant="quiet" isDisabled={threshold === otsu} onPress={() => onChange(otsu)}>
          Reset
        </Button>
      }
    >
      <Slider
        className="histogram"
        aria-label="Threshold"
        maxValue={255}
        value={threshold}
        onChange={onChange}
      >
        <SliderTrack>
          <svg viewBox="0 0 256 1" preserveAspectRatio="none" aria-hidden="true">
            <path className="histogram-easy" d={bars(0, threshold + 1)} />
            <path className="histogram-hard" d={bars(threshold + 1, histogram.length)} />
            <path className="histogram-otsu" d={`M${otsu + 0.5} 0V1`} />
          </svg>
          <SliderThumb className="histogram-thumb" />
        </SliderTrack>
      </Slider>
      <Facts
        facts={[
          { name: "Threshold", value: threshold === otsu ? `${otsu}, Otsu's` : threshold },
          {
            name: "Hard",
            label: <Term name="Hard map">Hard pixels</Term>,
            value: `${(100 * hardShare).toFixed(1)}%`,
          },
          ...(check
            ? [{ name: "Their error, against easy ones", value: ratio ? `×${ratio.toFixed(2)}` : "–" }]
            : []),
        ]}
      />
    </Panel>
  );
}
