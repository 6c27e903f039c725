import { scoreOf } from "../../state/run-status";
import type { RunSummary } from "../../training/checkpoint";
import { Term } from "../components/term";
import { countOf, formatCount, formatDecibels, formatSigned } from "../format";

export function ScoreHeadline({ summary }: { summary: RunSummary }) {
  const { final, best, curves } = summary;
  const score = scoreOf(summary);
  if (!score) {
    return (
      <div className="score-headline">
        <h2 className="muted">No score yet</h2>
        <p className="hint">
          Scores come from the <Term name="Validation">validation</Term> pictures, if the run has any. The{" "}
          <Term name="Loss">loss</Term> needs none.
        </p>
      </div>
    );
  }
  const live = `Live, on ${curves.live?.cropped ? "crops of " : ""}${countOf(curves.live?.pictures ?? 0, "picture")}`;
  return (
    <div className="score-headline">
      <h2>
        <span className={score.gain > 0 ? "score-gain" : undefined}>{formatSigned(score.gain)} dB</span>{" "}
        {score.gain < 0 ? "against" : "over"}{" "}
        {summary.recipe.scale > 1 ? <Term name="Bicubic">bicubic</Term> : "the input"}
      </h2>
      <p className="hint">
        {final ? "Final score, on whole pictures" : live}: <Term name="PSNR" /> {formatDecibels(score.psnr)},{" "}
        <Term name="SSIM" /> {score.ssim.toFixed(4)} ({score.protocol}).
        {final && best && final.best.psnr > final.last.psnr && (
          <>
            {" "}
            Best: {formatDecibels(final.best.psnr)}, at step {formatCount(best.step)}.
          </>
        )}
        {final && curves.live?.cropped && " The curve is on crops."}
      </p>
    </div>
  );
}
