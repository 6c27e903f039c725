import { useState } from "react";
import { ListBox, ListBoxItem, ListLayout, Virtualizer } from "react-aria-components";
import { cancelJob, receivePictures, useUpscaleJob } from "../../state/upscale";
import { clearItems, type Item, pinItem, useUpscaleList } from "../../state/upscale-list";
import { Button } from "../components/button";
import { ConfirmDialog, Dialog } from "../components/dialog";
import { FileButton } from "../components/file-button";
import { Notice } from "../components/notice";
import { ProblemList } from "../components/problem-list";
import { countOf, formatBytes } from "../format";

const ROW_HEIGHT = 28;

export function PickButtons({ prominent }: { prominent?: boolean }) {
  const verb = prominent ? "Choose" : "Add";
  const shared = { large: prominent, onPick: receivePictures };
  return (
    <>
      <FileButton {...shared} pick="files" accept={["image/*"]} variant={prominent ? "primary" : "plain"}>
        {verb} pictures
      </FileButton>
      <FileButton {...shared} pick="folder">
        {verb} a folder
      </FileButton>
    </>
  );
}

export function PictureList() {
  const items = useUpscaleList((list) => list.items);
  const selected = useUpscaleList((list) => list.selected);
  const inHand = useUpscaleJob(({ progress }) => progress?.id);
  const statusOf = ({ id, error, result }: Item) =>
    id === inHand ? "Working…" : error ? "Failed" : result ? formatBytes(result.blob.size) : "Waiting";

  return (
    <section className="stack upscale-pictures">
      <header className="row">
        <h2>{countOf(items.length, "file")}</h2>
        <ClearButton items={items} />
      </header>
      {items.length > 1 && <Failures items={items} />}
      <Virtualizer layout={ListLayout} layoutOptions={{ rowHeight: ROW_HEIGHT }}>
        <ListBox
          className="upscale-list"
          style={{ flexBasis: ROW_HEIGHT * Math.min(items.length, 8), maxHeight: ROW_HEIGHT * items.length }}
          aria-label="Pictures"
          items={items}
          dependencies={[inHand]}
          selectionMode="single"
          disallowEmptySelection
          selectedKeys={selected === undefined ? [] : [selected]}
          onSelectionChange={([id]) => items.filter((item) => item.id === id).forEach(pinItem)}
        >
          {(item) => (
            <ListBoxItem className="upscale-row" textValue={item.file.name}>
              <span className="truncate" title={item.path}>
                {item.file.name}
              </span>
              <span className={item.error ? "upscale-failed" : "hint"}>{statusOf(item)}</span>
            </ListBoxItem>
          )}
        </ListBox>
      </Virtualizer>
      <div className="row">
        <PickButtons />
      </div>
    </section>
  );
}

function Failures({ items }: { items: Item[] }) {
  const [open, setOpen] = useState(false);
  const problems = items.flatMap(({ path, error }) => (error ? { file: path, reason: error } : []));
  if (problems.length === 0) return null;
  const title = `${countOf(problems.length, "file")} failed`;
  return (
    <Notice tone="warning">
      <div className="row">
        {title}
        <span className="push">
          <Button onPress={() => setOpen(true)}>See why</Button>
        </span>
      </div>
      {open && (
        <Dialog wide title={title} onClose={() => setOpen(false)}>
          <ProblemList problems={problems} />
        </Dialog>
      )}
    </Notice>
  );
}

function ClearButton({ items }: { items: Item[] }) {
  const [asking, setAsking] = useState(false);
  const results = items.filter(({ result }) => result).length;
  const clear = () => {
    cancelJob();
    clearItems();
  };
  return (
    <span className="push">
      <Button variant="quiet" onPress={() => (results > 1 ? setAsking(true) : clear())}>
        Clear
      </Button>
      {asking && (
        <ConfirmDialog
          title="Clear the list?"
          confirmLabel="Clear"
          onConfirm={clear}
          onClose={() => setAsking(false)}
        >
          <p>Its {countOf(results, "result")} will be gone, unless you have downloaded them.</p>
        </ConfirmDialog>
      )}
    </span>
  );
}
