import "./problem-list.css";
import { useState } from "react";
import type { Problem } from "../../datasets/dataset";
import { formatCount } from "../format";
import { Button } from "./button";

const PAGE = 100;

/** Files, each with what is wrong with it. */
export function ProblemList({ problems }: { problems: Problem[] }) {
  const [shown, setShown] = useState(PAGE);
  return (
    <>
      <ul className="problem-list">
        {problems.slice(0, shown).map(({ file, reason }) => (
          <li key={file + reason}>
            <span>{file}</span>
            <span className="muted">{reason}</span>
          </li>
        ))}
      </ul>
      {problems.length > shown && (
        <div>
          <Button onPress={() => setShown(2 * shown)}>Show more of the {formatCount(problems.length)}</Button>
        </div>
      )}
    </>
  );
}
