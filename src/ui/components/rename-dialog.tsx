import { useId, useState } from "react";
import { Button } from "./button";
import { Dialog } from "./dialog";
import { TextInput } from "./fields";

interface Props {
  name: string;
  onRename(name: string): void;
  onClose(): void;
}

export function RenameDialog({ name, onRename, onClose }: Props) {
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
