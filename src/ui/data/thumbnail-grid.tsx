import { memo, useEffect, useRef, useState } from "react";
import type { Item } from "../../datasets/dataset";
import { datasetsWorker } from "../../state/datasets";
import { useQuery } from "../../state/use-query";
import { useSize } from "../components/use-size";

const CELL = { width: 150, height: 168 };
const SPARE_ROWS = 1;
/** A cell that scrolls past within this time never asks for its picture. */
const SETTLE_MILLISECONDS = 50;

/** Only the rows in view exist, so the length of the list costs nothing. */
export function ThumbnailGrid({ datasetId, items }: { datasetId: string; items: Item[] }) {
  const frame = useRef<HTMLElement>(null);
  const room = useSize(frame);
  const [topRow, setTopRow] = useState(0);
  const columns = Math.max(1, Math.floor(room.width / CELL.width));
  const firstRow = Math.max(0, topRow - SPARE_ROWS);
  const endRow = topRow + Math.ceil(room.height / CELL.height) + 1 + SPARE_ROWS;
  return (
    <section
      ref={frame}
      className="thumbnail-grid"
      aria-label="Pictures"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it.
      tabIndex={0}
      onScroll={({ currentTarget }) => setTopRow(Math.floor(currentTarget.scrollTop / CELL.height))}
    >
      <ul
        style={{
          height: Math.ceil(items.length / columns) * CELL.height,
          paddingTop: firstRow * CELL.height,
          grid: `auto-flow ${CELL.height}px / repeat(${columns}, minmax(0, 1fr))`,
        }}
      >
        {items.slice(firstRow * columns, endRow * columns).map((item) => (
          <Thumbnail key={item.hr} datasetId={datasetId} item={item} />
        ))}
      </ul>
    </section>
  );
}

const Thumbnail = memo(function Thumbnail({ datasetId, item }: { datasetId: string; item: Item }) {
  const { value: jpeg } = useQuery(
    { id: datasetId, path: item.hr },
    datasetsWorker.thumbnail,
    SETTLE_MILLISECONDS,
  );
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    if (!jpeg) return;
    const made = URL.createObjectURL(new Blob([jpeg as BlobPart], { type: "image/jpeg" }));
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [jpeg]);

  const lrFiles = Object.entries(item.lr);
  return (
    <li title={[item.hr, ...lrFiles.map(([, { path }]) => path)].join("\n")}>
      <div>
        {url && <img src={url} alt="" draggable={false} />}
        {item.split === "validation" && <span className="tag">Validation</span>}
      </div>
      <span className="truncate">{item.name}</span>
      <span className="hint truncate">
        {item.width}×{item.height}
        {lrFiles.length > 0 && ` · LR ${lrFiles.map(([scale]) => `×${scale}`).join(" ")}`}
      </span>
    </li>
  );
});
