import type { PickedFile } from "../../worker/task";
import { FileButton } from "../components/file-button";

/** A browser's picker takes either a folder or files, so there is a button for each. */
export function PickButtons({ large, onPick }: { large?: boolean; onPick(files: PickedFile[]): void }) {
  return (
    <>
      <FileButton pick="folder" large={large} onPick={onPick}>
        Choose a folder
      </FileButton>
      <FileButton pick="files" large={large} onPick={onPick}>
        Choose files
      </FileButton>
    </>
  );
}
