import { useState } from "react";
import { inspectWorker, savePng, useInspect } from "../../state/inspect";
import { showFailure } from "../../state/toasts";
import { useWork } from "../../state/use-work";
import type { Analysis } from "../../uncertainty/analyse";
import type { Inspection } from "../../worker/inspect-api";
import type { SubjectRequest } from "../../worker/inspect-subject";
import { Button } from "../components/button";
import { Term } from "../components/term";
import { Segmented, SliderField } from "../components/toggles";
import { Viewer } from "../components/viewer/viewer";
import { HistogramPanel } from "./histogram-panel";
import { RankingPanel } from "./ranking-panel";
import { uncertaintyViews } from "./uncertainty-panes";
import { WorkStatus } from "./work-status";

const scales = [
  { value: "relative", label: "Relative" },
  { value: "absolute", label: "Absolute" },
] as const;

export function UncertaintyView({ subject }: { subject: SubjectRequest }) {
  const { models, mapped: model = models[0], passes } = useInspect();
  // A calibration belongs to one model on one dataset.
  const pairing = "path" in subject.source ? `${model} ${subject.source.datasetId}` : undefined;
  const [calibrated, setCalibrated] = useState<string>();
  const calibrates = pairing !== undefined && pairing === calibrated;
  const work = useWork({ subject, model, passes, calibrates }, inspectWorker.analyse);
  const onCalibrate = pairing ? () => setCalibrated(pairing) : undefined;
  return (
    <>
      <WorkStatus work={work} />
      {work.value && <Maps inspection={work.value} onCalibrate={onCalibrate} />}
    </>
  );
}

function Maps({ inspection, onCalibrate }: { inspection: Inspection; onCalibrate?(): void }) {
  const { name, modelName, size, analysis } = inspection;
  const errorMax = useInspect((settings) => settings.errorMax);
  const [chosen, setChosen] = useState<string>();
  const [scale, setScale] = useState<(typeof scales)[number]["value"]>("relative");
  const [opacity, setOpacity] = useState(0.7);
  const [dragged, setDragged] = useState<{ of: Analysis; threshold: number }>();

  const threshold = dragged?.of === analysis ? dragged.threshold : analysis.threshold;
  const absolute = scale === "absolute" && analysis.expectedError !== undefined;
  const views = uncertaintyViews(inspection, { absolute, opacity, threshold, errorMax });
  const view = views.find(({ label }) => label === chosen) ?? views[0];
  const options = views.map(({ label }) => ({ label, value: label }));

  return (
    <>
      <Viewer
        scene={size}
        panes={view.panes}
        tools={<Segmented label="View" options={options} value={view.label} onChange={setChosen} />}
        onSave={(picture, pane) =>
          savePng([name, modelName, pane?.title ?? view.label], picture).catch(showFailure)
        }
      />
      <div className="row inspect-looks">
        <SliderField label="Opacity" value={opacity} onChange={setOpacity} />
        {analysis.expectedError && (
          <Segmented label="Scale" options={scales} value={scale} onChange={setScale} />
        )}
        {!analysis.expectedError && onCalibrate && (
          <Button
            onPress={() => {
              setScale("absolute");
              onCalibrate();
            }}
          >
            Calibrate on this dataset
          </Button>
        )}
        <p className="hint">
          <ScaleNote analysis={analysis} absolute={absolute} />{" "}
          <strong className="inspect-caution">{cautionOf(analysis)}</strong>
        </p>
      </div>
      <div className="inspect-figures">
        <HistogramPanel
          analysis={analysis}
          threshold={threshold}
          onChange={(threshold) => setDragged({ of: analysis, threshold })}
        />
        <RankingPanel check={analysis.check} />
      </div>
    </>
  );
}

function ScaleNote({ analysis, absolute }: { analysis: Analysis; absolute: boolean }) {
  if (absolute)
    return "The error to expect, on one scale for all pictures. On a kind that the model never saw, it may be too low.";
  return (
    <>
      The <Term name="EUM" /> is relative to this picture.
      {!analysis.expectedError && " An absolute scale needs calibrating on a dataset."}
    </>
  );
}

function cautionOf({ trainedWithDropout }: Analysis): string {
  if (trainedWithDropout) return "";
  const certainty = trainedWithDropout === undefined ? "probably " : "";
  return `This model was ${certainty}trained without dropout, so its map is a rougher guide.`;
}
