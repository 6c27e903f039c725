import { useState } from "react";
import { useEngine } from "../../state/engine";
import { hrefOf, useRoute } from "../../state/route";
import { Button } from "../components/button";
import { Notice } from "../components/notice";
import { Explanation } from "../components/term";
import { DevicePanel } from "./device-panel";

const backendTitles = { webgpu: "WebGPU", wasm: "WASM" };

/** Names what computes, and says why when that is not a GPU. */
export function BackendBadge() {
  const { info, error } = useEngine();
  const [benchmarking, setBenchmarking] = useState(false);
  const tone = error ? "error" : info?.hardware ? "good" : "warning";
  if (!info && !error) return <span className="backend-badge">Looking for a GPU…</span>;
  const kind = info?.hardware
    ? "Your GPU does the work."
    : "The processor does the work, which is much slower than a GPU.";
  const benchmark = (
    <Button slot="close" onPress={() => setBenchmarking(true)}>
      Benchmark this device
    </Button>
  );
  return (
    <>
      <Explanation
        action={info && benchmark}
        className={`backend-badge backend-${tone}`}
        title="Backend"
        text={error ?? `${kind} ${info?.fallbackReason ?? "No picture leaves this machine."}`}
      >
        <span className="truncate">
          {info ? `${backendTitles[info.backend]} · ${info.adapter}` : "No backend"}
        </span>
        {(info?.fallbackReason || error) && <span className="backend-why">Why?</span>}
      </Explanation>
      {benchmarking && <DevicePanel onClose={() => setBenchmarking(false)} />}
    </>
  );
}

/** Nothing can train or upscale, which is too much to leave to a badge. */
export function BackendFailure() {
  const error = useEngine((engine) => engine.error);
  const { screen, detail } = useRoute();
  if (!error) return null;
  const remedy = (
    <a className="button" href={`?backend=wasm${hrefOf(screen, detail)}`}>
      Use the processor
    </a>
  );
  return (
    <Notice tone="error" actions={remedy}>
      {error}
    </Notice>
  );
}
