import { Fragment } from "react";
import type { AddOnId } from "../../metrics/add-ons";
import { fetchAddOns, keepAddOn, useAddOns, useMissingAddOns } from "../../state/add-ons";
import { notify, showFailure } from "../../state/toasts";
import type { PickedFile } from "../../worker/task";
import { formatBytes } from "../format";
import { Button } from "./button";
import { FileButton } from "./file-button";
import { Notice } from "./notice";
import { Progress } from "./progress";

interface Props {
  needed: readonly AddOnId[];
  /** What needs them, such as "LPIPS" or "This recipe". */
  purpose: string;
}

async function keepAll(files: PickedFile[]) {
  for (const { file } of files) {
    if (!(await keepAddOn(file)))
      notify(`${file.name} is damaged, or is not an add-on. Choose the linked file.`, "error");
  }
}

/** Offers the add-ons that are missing, and shows nothing once all are kept. `useMissingAddOns` tells when. */
export function AddOnPrompt({ needed, purpose }: Props) {
  const missing = useMissingAddOns(needed);
  const { fetching } = useAddOns();
  if (!missing?.length) return null;
  if (fetching) {
    const { cancel, ...progress } = fetching;
    return <Progress {...progress} detail={formatBytes(progress.done)} onCancel={cancel} />;
  }
  const bytes = missing.reduce((sum, addOn) => sum + addOn.bytes, 0);
  return (
    <Notice
      tone="warning"
      actions={
        <>
          <Button onPress={() => fetchAddOns(missing).catch(showFailure)}>Fetch {formatBytes(bytes)}</Button>
          <FileButton pick="files" onPick={(files) => keepAll(files).catch(showFailure)}>
            Choose files
          </FileButton>
        </>
      }
    >
      {purpose} needs{" "}
      {missing.map(({ id, title, url }, index) => (
        <Fragment key={id}>
          {index > 0 && " and "}
          <a href={url} target="_blank" rel="noreferrer">
            {title}
          </a>
        </Fragment>
      ))}
      , which the studio may not ship. Fetch from the publisher once, or drop your own copy here.
    </Notice>
  );
}
