import { downloadResult, downloadZip, pendingOf, upscale, useUpscaleJob } from "../../state/upscale";
import { type Item, useUpscaleList } from "../../state/upscale-list";
import { useUpscaleSettings } from "../../state/upscale-settings";
import { Button } from "../components/button";
import { countOf, formatBytes, formatCount } from "../format";

/** The next step is the primary one: to upscale what is waiting, or else to download. */
export function UpscaleActions({ item }: { item?: Item }) {
  const items = useUpscaleList((list) => list.items);
  const busy = useUpscaleJob(({ progress }) => progress !== undefined);
  // A job that is cancelled while it encodes leaves a newer picture in view than the file holds.
  const shown = useUpscaleList(({ view }) => (view?.id === item?.id ? view?.output?.making : undefined));
  const pending = pendingOf(items, useUpscaleSettings());
  const finished = items.filter(({ result }) => result);
  const next = pending.length > 0 ? "upscale" : finished.length > 1 ? "zip" : "download";
  const variantOf = (step: typeof next) => (step === next ? "primary" : "plain");

  return (
    <div className="row">
      <Button
        variant={variantOf("upscale")}
        isDisabled={busy}
        onPress={() => upscale(pending.length > 0 ? pending : items)}
      >
        {pending.length > 0 ? `Upscale ${countOf(pending.length, "picture")}` : "Upscale again"}
      </Button>
      {item?.result && (
        <Button
          variant={variantOf("download")}
          isDisabled={(busy && items.length === 1) || (shown !== undefined && shown !== item.result.making)}
          onPress={() => downloadResult(item)}
        >
          Download {item.result.blob.type.replace("image/", "").toUpperCase()} (
          {formatBytes(item.result.blob.size)})
        </Button>
      )}
      {finished.length > 1 && (
        <Button variant={variantOf("zip")} isDisabled={busy} onPress={() => downloadZip(finished)}>
          Download all {formatCount(finished.length)} as zip
        </Button>
      )}
    </div>
  );
}
