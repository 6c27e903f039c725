import { useEffect, useState } from "react";
import { receiveFiles } from "../../state/drop";
import { type ScreenName, useRoute } from "../../state/route";
import { showFailure } from "../../state/toasts";
import { Progress } from "../components/progress";
import { filesOf } from "./dropped-files";

const usualFates = {
  "A folder, zips or several pictures": "become a dataset",
  "One picture": "is upscaled",
  Weights: "join your models",
  "A recipe, a study or a saved run": "is opened",
};

const fatesOn: Partial<Record<ScreenName, Partial<typeof usualFates>>> = {
  upscale: { "A folder, zips or several pictures": "are upscaled, but a zip becomes a dataset" },
  inspect: { "One picture": "is inspected" },
};

/** Takes files that are dropped or pasted anywhere, and says what will become of them. */
export function DropOverlay() {
  // Each element that a drag crosses sends its own enter and leave.
  const [depth, setDepth] = useState(0);
  const screen = useRoute((route) => route.screen);
  const [reading, setReading] = useState(0);

  useEffect(() => {
    const listening = new AbortController();
    const on = (
      type: "dragenter" | "dragleave" | "dragover" | "drop" | "paste",
      handle?: (files: DataTransfer) => void,
    ) =>
      addEventListener(
        type,
        (event) => {
          const transfer = "clipboardData" in event ? event.clipboardData : event.dataTransfer;
          if (!transfer?.types.includes("Files")) return;
          event.preventDefault();
          handle?.(transfer);
        },
        { signal: listening.signal },
      );
    const take = (transfer: DataTransfer) => {
      setDepth(0);
      setReading((count) => count + 1);
      filesOf(transfer)
        .then(receiveFiles)
        .catch(showFailure)
        .finally(() => setReading((count) => count - 1));
    };
    on("dragenter", () => setDepth((value) => value + 1));
    on("dragleave", () => setDepth((value) => Math.max(0, value - 1)));
    on("dragover");
    on("drop", take);
    on("paste", take);
    return () => listening.abort();
  }, []);

  if (depth === 0) {
    return (
      reading > 0 && (
        <div className="drop-reading panel">
          <Progress activity="Reading what you dropped" />
        </div>
      )
    );
  }
  return (
    <div className="drop-overlay">
      <div className="stack">
        <h1>Drop anywhere</h1>
        {Object.entries({ ...usualFates, ...fatesOn[screen] }).map(([what, fate]) => (
          <p key={what}>
            <strong>{what}</strong> {fate}
          </p>
        ))}
      </div>
    </div>
  );
}
