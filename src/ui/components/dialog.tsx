import "./dialog.css";
import type { ReactNode } from "react";
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { Button } from "./button";

interface DialogProps {
  title: string;
  onClose(): void;
  /** The buttons beside the one that closes. */
  actions?: ReactNode;
  closeLabel?: string;
  wide?: boolean;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, actions, closeLabel = "Close", wide, children }: DialogProps) {
  return (
    <ModalOverlay className="dialog-backdrop" isOpen isDismissable onOpenChange={onClose}>
      <Modal className={wide ? "dialog dialog-wide" : "dialog"}>
        <AriaDialog className="stack">
          <Heading slot="title">{title}</Heading>
          {children}
          <footer className="row">
            <Button onPress={onClose}>{closeLabel}</Button>
            {actions}
          </footer>
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}

interface ConfirmProps extends Pick<DialogProps, "title" | "onClose" | "children"> {
  /** Names the deed, such as "Delete". */
  confirmLabel: string;
  onConfirm(): void;
}

/** Asks before something that cannot be undone. */
export function ConfirmDialog({ confirmLabel, onConfirm, ...dialog }: ConfirmProps) {
  const confirm = () => {
    dialog.onClose();
    onConfirm();
  };
  return (
    <Dialog
      {...dialog}
      closeLabel="Cancel"
      actions={
        <Button variant="danger" onPress={confirm}>
          {confirmLabel}
        </Button>
      }
    />
  );
}
