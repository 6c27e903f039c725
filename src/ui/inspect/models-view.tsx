import { useState } from "react";
import { changeInspect, inspectWorker, savePng, useInspect } from "../../state/inspect";
import { showFailure } from "../../state/toasts";
import { useWork } from "../../state/use-work";
import type { Answer, Comparison, Given } from "../../worker/inspect-api";
import type { SubjectRequest } from "../../worker/inspect-subject";
import { SelectField } from "../components/fields";
import { Notice } from "../components/notice";
import { Term } from "../components/term";
import { Segmented, Toggle } from "../components/toggles";
import { pictureLayer } from "../components/viewer/layers";
import { MovableBox } from "../components/viewer/movable-box";
import { type Pane, Viewer } from "../components/viewer/viewer";
import { formatDecibels } from "../format";
import { errorMap } from "./error-map";
import { WorkStatus } from "./work-status";

/** Long enough that a drag asks for nothing until it rests. */
const REST_MILLISECONDS = 120;

const looks = [
  { value: "pictures", label: "Pictures" },
  { value: "residuals", label: "Residual Δ" },
] as const;

/** One picture through several models, as it is or with a CutBlur box. */
export function ModelsView({ subject }: { subject: SubjectRequest }) {
  const { mode, models, hrInput, sharp, box } = useInspect();
  const plain: Given = hrInput ? "hr" : "lr";
  const given = mode === "cutblur" ? { sharp, box } : plain;
  const work = useWork({ subject, models, given }, inspectWorker.compare, REST_MILLISECONDS);
  return (
    <>
      <WorkStatus work={work} />
      {work.value && <Answers comparison={work.value} />}
    </>
  );
}

const captionOf = ({ check }: Answer) =>
  check && `${formatDecibels(check.scores.psnr as number)} · ${check.scores.ssim?.toFixed(4)}`;

function Answers({ comparison }: { comparison: Comparison }) {
  const { name, size, target, answers } = comparison;
  const { mode, box = comparison.box, errorMax } = useInspect();
  const [look, setLook] = useState<(typeof looks)[number]["value"]>("pictures");
  const [wipe, setWipe] = useState(false);
  const [sides, setSides] = useState<string[]>([]);

  const residuals = look === "residuals" && target !== undefined;
  const overlay = mode === "cutblur" && target && box && (
    <MovableBox
      label="CutBlur box"
      resizable
      within={size}
      box={box}
      onChange={(box) => changeInspect({ box })}
    />
  );
  const panes: Pane[] = answers.map((answer) => ({
    id: answer.id,
    title: answer.name,
    caption: captionOf(answer),
    overlay,
    ...(residuals && answer.check
      ? errorMap(answer.check.residual, errorMax)
      : { layers: [pictureLayer(answer.picture)] }),
  }));
  if (target) panes.push({ id: "truth", title: "Truth", layers: [pictureLayer(target)], overlay });
  const wiped = [0, 1].map((side) => panes.find(({ id }) => id === sides[side]) ?? panes[side]);

  const tools = (
    <>
      {target && <Segmented label="Show" options={looks} value={look} onChange={setLook} />}
      <Toggle value={wipe} onChange={setWipe}>
        Wipe
      </Toggle>
      {wipe &&
        ["Left", "Right"].map((label, side) => (
          <div key={label} className="inspect-side">
            <SelectField
              label={label}
              options={panes.map(({ id, title }) => ({ value: id, label: title }))}
              value={wiped[side].id}
              onChange={(id) => setSides(wiped.map((pane, index) => (index === side ? id : pane.id)))}
            />
          </div>
        ))}
    </>
  );
  return (
    <>
      {mode === "cutblur" && !target && (
        <Notice>
          CutBlur mixes a picture with its degraded copy. Choose "It is the truth" to place the box.
        </Notice>
      )}
      <Viewer
        scene={size}
        panes={wipe ? wiped.map((pane, side) => ({ ...pane, id: `${side}` })) : panes}
        wipe={wipe}
        tools={tools}
        onSave={(picture, pane) =>
          savePng([name, pane?.title ?? mode, ...(residuals ? ["residual"] : [])], picture).catch(showFailure)
        }
      />
      {target && (
        <p className="hint">
          Degradation: {comparison.degradation}. Scores are <Term name="PSNR" /> and <Term name="SSIM" /> (
          {answers[0].check?.protocol}). Every <Term name="Δ" /> map has the same scale. Scroll to zoom and
          drag to pan.
        </p>
      )}
    </>
  );
}
