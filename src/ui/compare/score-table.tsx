import { useState } from "react";
import { exportModelTable, type ModelTable } from "../../state/model-table";
import type { ModelTest } from "../../training/model-test";
import type { Cell, TableRequest } from "../../worker/model-table-api";
import { Button } from "../components/button";
import { Dialog } from "../components/dialog";
import { Panel } from "../components/layout";
import { Term } from "../components/term";
import { countOf, formatCompact } from "../format";
import { ExportButtons } from "./export-buttons";
import { formatMetric, metrics } from "./metrics";

export const lpipsNets = [
  { value: "alex", label: "AlexNet" },
  { value: "vgg", label: "VGG16" },
  { value: "squeeze", label: "SqueezeNet" },
] as const;

function MetricHeadings({ request }: { request: TableRequest }) {
  return request.metrics.map((metric) => (
    <th key={metric} className="number">
      <Term name={metrics[metric].title} />
      {metric === "lpips" && ` (${lpipsNets.find(({ value }) => value === request.lpipsNet)?.label})`}
    </th>
  ));
}

function ScoreCells({ request, scores }: { request: TableRequest; scores: ModelTest["mean"] }) {
  return request.metrics.map((metric) => (
    <td key={metric} className="number">
      {formatMetric(metric, scores[metric])}
    </td>
  ));
}

/** The same models in the same order under each test set. */
export function ScoreTable({ table }: { table: ModelTable }) {
  const { request, cells } = table;
  const [opened, setOpened] = useState<Cell>();
  const width = request.metrics.length + 6;
  return (
    <Panel
      title="Mean scores"
      actions={<ExportButtons onExport={(format) => exportModelTable(table, format)} />}
    >
      <div className="compare-scroll">
        <table className="table">
          <thead>
            <tr>
              <th>Model</th>
              <th>Input</th>
              <MetricHeadings request={request} />
              <th className="number">Parameters</th>
              <th className="number">Time a picture</th>
              <th>Protocol</th>
              <th className="number">Each picture</th>
            </tr>
          </thead>
          {cells
            .filter(({ row }) => row === 0)
            .map(({ datasetId, dataset }) => (
              <tbody key={datasetId}>
                <tr className="compare-test">
                  <th colSpan={width} scope="rowgroup">
                    {dataset}
                  </th>
                </tr>
                {cells
                  .filter((cell) => cell.datasetId === datasetId)
                  .map((cell) => (
                    <tr key={cell.row}>
                      <td>{cell.model}</td>
                      <td>{cell.given}</td>
                      {cell.test ? (
                        <TestCells request={request} test={cell.test} onOpen={() => setOpened(cell)} />
                      ) : (
                        <td colSpan={width - 2} className="compare-fault">
                          {cell.error}
                        </td>
                      )}
                    </tr>
                  ))}
              </tbody>
            ))}
        </table>
      </div>
      <p className="hint">
        A dataset that names its own test or validation pictures, or that a model was trained on, is scored on
        those, and any other on all of its pictures. Times are on this device, and include preparing the
        model.
      </p>
      {opened?.test && (
        <Dialog wide title={`${opened.model} on ${opened.dataset}`} onClose={() => setOpened(undefined)}>
          <PictureScores request={request} test={opened.test} />
        </Dialog>
      )}
    </Panel>
  );
}

function TestCells({ request, test, onOpen }: { request: TableRequest; test: ModelTest; onOpen(): void }) {
  const { mean, parameters, secondsPerPicture, protocol, images } = test;
  return (
    <>
      <ScoreCells request={request} scores={mean} />
      <td className="number">{parameters > 0 ? formatCompact(parameters) : "–"}</td>
      <td className="number">{secondsPerPicture.toFixed(3)} s</td>
      <td>{protocol}</td>
      <td className="number">
        <Button variant="quiet" onPress={onOpen}>
          {countOf(images.length, "picture")}
        </Button>
      </td>
    </>
  );
}

function PictureScores({ request, test }: { request: TableRequest; test: ModelTest }) {
  const { images, mean, protocol, skipped } = test;
  return (
    <>
      <table className="table">
        <thead>
          <tr>
            <th>Picture ({protocol})</th>
            <MetricHeadings request={request} />
          </tr>
        </thead>
        <tbody>
          {images.map((image, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: pictures in different folders may share a name.
            <tr key={index}>
              <td>{image.name}</td>
              <ScoreCells request={request} scores={image} />
            </tr>
          ))}
          <tr>
            <th scope="row">Mean</th>
            <ScoreCells request={request} scores={mean} />
          </tr>
        </tbody>
      </table>
      {skipped.map(({ file, reason }) => (
        <p key={file} className="hint">
          {file} was left out. {reason}
        </p>
      ))}
    </>
  );
}
