import { useState } from "react";
import type { ActiveStudy } from "../../state/study-queue";
import type { ListedStudy } from "../../worker/studies-api";
import { CurveChart } from "../components/curve-chart";
import type { Curve } from "../components/curve-options";
import { SelectField } from "../components/fields";
import { Panel } from "../components/layout";
import { Term } from "../components/term";
import { Toggle } from "../components/toggles";

const COLOURS = 6;

/** Each arm's mean validation PSNR, in a band from its lowest seed to its highest. */
export function StudyCurves({
  listed: { study, report },
  active,
}: {
  listed: ListedStudy;
  active?: ActiveStudy;
}) {
  const [focus, setFocus] = useState(study.arms.length > COLOURS ? study.arms[1].name : "");
  const [late, setLate] = useState(false);
  const baselineOf = (arm: string) =>
    study.arms.find(({ name }) => name === arm)?.versus ?? study.arms[0].name;
  const arms = report.curves.filter(({ arm }) => !focus || arm === focus || arm === baselineOf(focus));

  const curves: Curve[] = arms
    .map(({ arm, points }, index) => ({
      label: arm,
      colour: `--series-${1 + (index % COLOURS)}`,
      points: points.map(({ step, mean, lowest, highest }) => ({
        step,
        value: mean,
        low: lowest,
        high: highest,
      })),
    }))
    .filter(({ points }) => points.length > 0);
  if (active?.curve) {
    const points = active.curve.map(({ step, psnr }) => ({ step, value: psnr }));
    curves.unshift({ label: "In training", colour: "--line-strong", points });
  }
  const end = Math.max(active?.progress?.steps ?? 0, ...curves.map(({ points }) => points.at(-1)?.step ?? 0));
  // The first steps climb by whole decibels, and hide differences of a tenth.
  const shown = curves.map((curve) => ({
    ...curve,
    points: curve.points.filter(({ step }) => !late || step >= end / 4),
  }));
  const [bicubic, ...others] = new Set(arms.flatMap(({ baseline }) => baseline ?? []));
  const sharesBaseline = bicubic !== undefined && others.length === 0;

  const title = (
    <>
      Validation <Term name="PSNR" />{" "}
      <span className="hint">mean over seeds, with their lowest and highest</span>
    </>
  );
  const actions = (
    <>
      <Toggle value={late} onChange={setLate}>
        Hide the first quarter
      </Toggle>
      {study.arms.length > 2 && (
        <div className="compare-inline">
          <SelectField
            label="Arms"
            options={[
              { value: "", label: "All" },
              ...study.arms.map(({ name }) => ({ value: name, label: name })),
            ]}
            value={focus}
            onChange={setFocus}
          />
        </div>
      )}
    </>
  );
  return (
    <Panel className="compare-curves" title={title} actions={actions}>
      <CurveChart
        label="PSNR (dB)"
        digits={2}
        curves={shown}
        steps={end}
        baseline={sharesBaseline && !late ? { label: "Bicubic, or the input", value: bicubic } : undefined}
      />
    </Panel>
  );
}
