import { FileTrigger } from "react-aria-components";
import type { PickedFile } from "../../worker/task";
import { Button, type StudioButtonProps } from "./button";

interface Props extends StudioButtonProps {
  pick: "file" | "files" | "folder";
  /** Extensions or media types, such as `.zip`. */
  accept?: string[];
  onPick(files: PickedFile[]): void;
}

export function FileButton({ pick, accept, onPick, ...button }: Props) {
  return (
    <FileTrigger
      acceptDirectory={pick === "folder"}
      allowsMultiple={pick === "files"}
      acceptedFileTypes={accept}
      onSelect={(list) => {
        if (list?.length)
          onPick([...list].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
      }}
    >
      <Button {...button} />
    </FileTrigger>
  );
}
