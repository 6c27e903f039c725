import { useMemo, useState } from "react";
import type { Dataset } from "../../datasets/dataset";
import { datasetsWorker, type ListedDataset } from "../../state/datasets";
import { useQuery } from "../../state/use-query";
import { Button } from "../components/button";
import { Facts } from "../components/layout";
import { Notice } from "../components/notice";
import { ProblemList } from "../components/problem-list";
import { Term } from "../components/term";
import { Segmented } from "../components/toggles";
import { countOf, formatCount } from "../format";
import { DatasetActions } from "./dataset-actions";
import { ThumbnailGrid } from "./thumbnail-grid";

const partTitles = {
  all: "All",
  train: "Training",
  validation: "Validation",
  problems: "Left out",
  warnings: "Warnings",
};
type Part = keyof typeof partTitles;

export function DatasetView({ listed }: { listed: ListedDataset }) {
  const { id, name, counts, bytes } = listed;
  // Adding files changes the counts or the size, and so asks again.
  const { value: dataset, error } = useQuery({ id, counts, bytes }, datasetsWorker.describe);
  const [chosen, setChosen] = useState<Part>("all");
  const sizes = { all: counts.train + counts.validation, ...counts };
  const part = sizes[chosen] > 0 ? chosen : "all";
  const options = (Object.keys(partTitles) as Part[])
    .filter((value) => sizes[value] > 0)
    .map((value) => ({ value, label: `${partTitles[value]} ${formatCount(sizes[value])}` }));
  const remarks = [
    counts.problems > 0 && `${countOf(counts.problems, "file")} left out`,
    counts.warnings > 0 && countOf(counts.warnings, "warning"),
  ].filter(Boolean);

  return (
    <>
      <header className="row">
        <h1>{name}</h1>
        <DatasetActions dataset={listed} />
      </header>
      <Facts facts={factsOf(listed)} />
      {error && <Notice tone="error">{error}</Notice>}
      {remarks.length > 0 && (
        <Notice
          tone="warning"
          actions={
            <Button onPress={() => setChosen(counts.problems > 0 ? "problems" : "warnings")}>See why</Button>
          }
        >
          {remarks.join(", and ")}. The rest is ready to train on.
        </Notice>
      )}
      <div className="row">
        <Segmented label="Show" value={part} onChange={setChosen} options={options} />
      </div>
      {dataset && <Contents key={part} id={id} dataset={dataset} part={part} />}
    </>
  );
}

function factsOf({ layout, scales, heldOut, counts }: ListedDataset) {
  const scale = scales.map((factor) => (factor === 1 ? "Same size" : `×${factor}`)).join(", ");
  return [
    { name: "Layout", value: layout },
    {
      name: "Scale",
      value: scale || (
        <>
          Any: we make the <Term name="LR" /> pictures
        </>
      ),
    },
    { name: "Training", value: formatCount(counts.train) },
    {
      name: "Validation",
      label: <Term name="Validation" />,
      value: `${formatCount(counts.validation)}${heldOut && counts.validation > 0 ? " held out" : ""}`,
    },
  ];
}

function Contents({ id, dataset, part }: { id: string; dataset: Dataset; part: Part }) {
  const items = useMemo(
    () => dataset.items.filter(({ split }) => part === "all" || split === part),
    [dataset, part],
  );
  if (part !== "problems" && part !== "warnings") return <ThumbnailGrid datasetId={id} items={items} />;
  return (
    <div className="panel">
      <h2>{part === "problems" ? "These files are not used" : "These files are used, but deserve a look"}</h2>
      <ProblemList problems={dataset[part]} />
    </div>
  );
}
