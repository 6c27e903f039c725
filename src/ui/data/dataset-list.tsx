import type { ListedDataset } from "../../state/datasets";
import { hrefOf } from "../../state/route";
import { countOf, formatBytes } from "../format";

export function DatasetList({ datasets, openId }: { datasets: ListedDataset[]; openId: string }) {
  return (
    <ul className="link-list">
      {datasets.map(({ id, name, counts, scales, bytes }) => (
        <li key={id}>
          <a href={hrefOf("data", id)} aria-current={id === openId || undefined}>
            <strong className="truncate">{name}</strong>
            <span className="hint">
              {countOf(counts.train + counts.validation, scales.length > 0 ? "pair" : "picture")} ·{" "}
              {formatBytes(bytes)}
            </span>
          </a>
        </li>
      ))}
    </ul>
  );
}
