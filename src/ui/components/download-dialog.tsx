import "./download-dialog.css";
import { type ReactNode, useState } from "react";
import { Radio, RadioGroup } from "react-aria-components";
import { downloadModel, exportFormatsOf } from "../../state/models";
import { messageOf } from "../../state/toasts";
import { useQuery } from "../../state/use-query";
import type { ExportFormat } from "../../weights/export";
import type { ModelKey } from "../../worker/model-source";
import { Button } from "./button";
import { CodeBlock } from "./code-block";
import { Dialog } from "./dialog";
import { Notice } from "./notice";
import { Progress } from "./progress";

const fileKinds: Record<ExportFormat, string> = {
  safetensors: "Safetensors that describe themselves",
  chainner: "Safetensors with the usual keys",
  onnx: "ONNX, for any height and width",
  tfjs: "A graph model: two files in a zip",
};

interface Props {
  model: ModelKey;
  onClose(): void;
  /** Above the choice of tool. */
  header?: ReactNode;
}

/** Asks which tool a model is for, and shows how to use it there. */
export function DownloadDialog({ model, onClose, header }: Props) {
  const [format, setFormat] = useState<ExportFormat>("safetensors");
  const [saving, setSaving] = useState<{ busy?: boolean; error?: string }>({});
  const { value: options, error } = useQuery(model, exportFormatsOf);
  const chosen = options?.find((option) => option.format === format);
  const download = () => {
    setSaving({ busy: true });
    downloadModel(model, format).then(onClose, (failure) => setSaving({ error: messageOf(failure) }));
  };

  return (
    <Dialog
      wide
      title="Download: which tool is it for?"
      onClose={onClose}
      actions={
        <Button variant="primary" isDisabled={!chosen?.possible || saving.busy} onPress={download}>
          {saving.busy ? "Preparing…" : "Download weights"}
        </Button>
      }
    >
      {header}
      {!options && !error && <Progress activity="Reading the model" />}
      <RadioGroup
        className="tool-choice"
        aria-label="Tool"
        value={format}
        onChange={(value) => setFormat(value as ExportFormat)}
      >
        {options?.map((option) => (
          <Radio key={option.format} value={option.format}>
            <strong>{option.tool}</strong>
            <span className="hint">{fileKinds[option.format]}</span>
          </Radio>
        ))}
      </RadioGroup>
      {chosen?.note && (
        <Notice
          tone={chosen.exact ? "info" : "warning"}
          actions={
            chosen.instead && (
              <Button onPress={() => setFormat(chosen.instead ?? format)}>Use the exact format</Button>
            )
          }
        >
          {chosen.note}
        </Notice>
      )}
      {chosen?.possible && <CodeBlock code={chosen.usage} />}
      {(error ?? saving.error) && <Notice tone="error">{error ?? saving.error}</Notice>}
    </Dialog>
  );
}
