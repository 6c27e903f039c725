import { protocols } from "../../recipe/schema";
import { protocolTitles } from "../../recipe/titles";
import { useMissingAddOns } from "../../state/add-ons";
import type { ListedDataset } from "../../state/datasets";
import { scoreTable, tableWorker, useModelTable, useScoring, useTableForm } from "../../state/model-table";
import { showFailure } from "../../state/toasts";
import { useQuery } from "../../state/use-query";
import { AddOnPrompt } from "../components/add-on-prompt";
import { Button } from "../components/button";
import { DegradationFields } from "../components/degradation-fields";
import { SelectField } from "../components/fields";
import { Panel } from "../components/layout";
import { ModelList } from "../components/model-list";
import { Progress } from "../components/progress";
import { formatPercent } from "../format";
import { Choices } from "./choices";
import { MetricChoices } from "./metrics";
import { lpipsNets, ScoreTable } from "./score-table";

const protocolOptions = protocols.map((value) => ({ value, label: protocolTitles[value] }));

const inputs = [
  { value: "lr", label: "LR" },
  { value: "hr", label: "HR" },
  { value: "half", label: "Half HR, half LR" },
] as const;

const edit = useTableForm.setState;

export function ModelTableView({ datasets }: { datasets: ListedDataset[] }) {
  const form = useTableForm();
  const { models, degradation, input, protocol, metrics, lpipsNet } = form;
  const [{ table }, { scoring }] = [useModelTable(), useScoring()];
  const chosen = form.datasetIds.filter((id) => datasets.some((dataset) => dataset.id === id));
  const datasetIds = chosen.length > 0 ? chosen : [datasets[0].id];
  const { value: addOns = [] } = useQuery({ metrics, lpipsNet }, tableWorker.addOnsFor);
  const missing = useMissingAddOns(addOns);
  const score = (
    <Button
      variant="primary"
      isDisabled={models.length === 0 || missing?.length !== 0}
      isPending={scoring !== undefined}
      onPress={() => scoreTable({ ...form, datasetIds }).catch(showFailure)}
    >
      Score
    </Button>
  );

  return (
    <>
      <Panel title="Table of models" actions={score}>
        <div className="compare-table-form">
          <ModelList value={models} onChange={(models) => edit({ models })} />
          <div className="stack">
            <Choices
              label="Test sets"
              options={datasets.map(({ id, name }) => ({ value: id, label: name }))}
              value={datasetIds}
              onChange={(datasetIds) => edit({ datasetIds })}
            />
            <MetricChoices value={metrics} onChange={(metrics) => edit({ metrics })} />
            <div className="compare-fields">
              <div className="compare-wide">
                <DegradationFields value={degradation} onChange={(degradation) => edit({ degradation })} />
              </div>
              <SelectField
                label="Input"
                options={inputs}
                hint="A model should leave what is already sharp (HR) alone."
                value={input}
                onChange={(input) => edit({ input })}
              />
              <SelectField
                label="Protocol"
                options={protocolOptions}
                hint="The rules of scoring. Choose a paper's to compare with its tables."
                value={protocol}
                onChange={(protocol) => edit({ protocol })}
              />
              {metrics.includes("lpips") && (
                <SelectField
                  label="LPIPS network"
                  options={lpipsNets}
                  value={lpipsNet}
                  onChange={(lpipsNet) => edit({ lpipsNet })}
                />
              )}
            </div>
          </div>
        </div>
        <AddOnPrompt needed={addOns} purpose="This choice of metrics" />
      </Panel>
      {scoring && (
        <Progress
          {...scoring}
          detail={formatPercent(scoring.done / (scoring.total || 1))}
          onCancel={scoring.cancel}
        />
      )}
      {table ? (
        <ScoreTable table={table} />
      ) : (
        !scoring && <p className="muted">Choose models and test sets, then press Score.</p>
      )}
    </>
  );
}
