import "./wipe.css";
import { type ReactNode, useState } from "react";

interface Side {
  label: string;
  view: ReactNode;
}

/** Two views of one size, with a divider that drags or moves by the arrow keys. */
export function Wipe({ left, right }: { left: Side; right: Side }) {
  const [percent, setPercent] = useState(50);
  return (
    <div className="wipe">
      <div>{right.view}</div>
      <div style={{ clipPath: `inset(0 ${100 - percent}% 0 0)` }}>{left.view}</div>
      <span className="wipe-label">{left.label}</span>
      <span className="wipe-label wipe-label-right">{right.label}</span>
      <input
        type="range"
        aria-label={`Divider between ${left.label} and ${right.label}`}
        value={percent}
        onChange={({ target }) => setPercent(target.valueAsNumber)}
      />
      <span className="wipe-divider" style={{ left: `${percent}%` }} />
    </div>
  );
}
