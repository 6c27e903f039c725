import { type ReactNode, useId, useState } from "react";
import { showFailure } from "../../state/toasts";
import { Button } from "./button";
import { ConfirmDialog, Dialog } from "./dialog";
import { TextInput } from "./fields";

interface Props {
  name: string;
  isDisabled?: boolean;
}

export function RenameButton({
  name,
  isDisabled,
  onRename,
}: Props & { onRename(name: string): Promise<void> }) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button variant="quiet" isDisabled={isDisabled} onPress={() => setAsking(true)}>
        Rename
      </Button>
      {asking && (
        <RenameDialog
          name={name}
          onRename={(to) => onRename(to).catch(showFailure)}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

/** Asks first. `children` say what goes, and what depends on it. */
export function DeleteButton(
  props: Props & { verb?: string; onDelete(): Promise<void>; children: ReactNode },
) {
  const { name, verb = "Delete", isDisabled, onDelete, children } = props;
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button
        variant="quiet"
        aria-label={`${verb} ${name}`}
        isDisabled={isDisabled}
        onPress={() => setAsking(true)}
      >
        {verb}
      </Button>
      {asking && (
        <ConfirmDialog
          title={`${verb} ${name}?`}
          confirmLabel={verb}
          onClose={() => setAsking(false)}
          onConfirm={() => onDelete().catch(showFailure)}
        >
          {children}
        </ConfirmDialog>
      )}
    </>
  );
}

function RenameDialog({
  name,
  onRename,
  onClose,
}: Props & { onRename(name: string): void; onClose(): void }) {
  const [typed, setTyped] = useState(name);
  const form = useId();
  const actions = (
    <Button variant="primary" type="submit" form={form} isDisabled={typed.trim() === ""}>
      Rename
    </Button>
  );
  return (
    <Dialog title={`Rename ${name}`} closeLabel="Cancel" actions={actions} onClose={onClose}>
      <form
        id={form}
        onSubmit={(event) => {
          event.preventDefault();
          onClose();
          onRename(typed.trim());
        }}
      >
        <TextInput label="Name" value={typed} onChange={setTyped} autoFocus />
      </form>
    </Dialog>
  );
}
