import "./data-screen.css";
import { importDropped } from "../../state/dataset-import";
import { useDatasetList, useDatasets } from "../../state/datasets";
import { useRoute } from "../../state/route";
import { Workspace } from "../components/layout";
import { DatasetList } from "./dataset-list";
import { DatasetView } from "./dataset-view";
import { FirstDataset } from "./first-dataset";
import { ImportStatus } from "./import-status";
import { PickButtons } from "./pick-buttons";
import { StorageMeter } from "./storage-meter";

export default function DataScreen() {
  const datasets = useDatasetList();
  const openId = useRoute((route) => route.detail);
  const importing = useDatasets((state) => state.importing !== undefined);

  if (!datasets) return null;
  if (datasets.length === 0) return <FirstDataset importing={importing} />;
  const open = datasets.find(({ id }) => id === openId) ?? datasets[0];
  return (
    <Workspace
      label="Datasets"
      sidebar={
        <>
          <h2>Datasets</h2>
          <DatasetList datasets={datasets} openId={open.id} />
          <div className="row">
            <PickButtons onPick={importDropped} />
          </div>
          <p className="hint">Or drop folders, zips or pictures anywhere.</p>
          <StorageMeter />
        </>
      }
    >
      <ImportStatus />
      <DatasetView key={open.id} listed={open} />
    </Workspace>
  );
}
