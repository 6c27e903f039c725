import "./wipe.css";
import { type ReactNode, useState } from "react";
import { WipeHandle } from "./wipe-handle";

interface Side {
  label: string;
  view: ReactNode;
}

/** Two views of one size, with a divider that drags or moves by the arrow keys. */
export function Wipe({ left, right }: { left: Side; right: Side }) {
  const [share, setShare] = useState(0.5);
  return (
    <div className="wipe">
      <div>{right.view}</div>
      <div style={{ clipPath: `inset(0 ${100 * (1 - share)}% 0 0)` }}>{left.view}</div>
      <span className="wipe-label">{left.label}</span>
      <span className="wipe-label wipe-label-right">{right.label}</span>
      <WipeHandle value={share} onChange={setShare} />
    </div>
  );
}
