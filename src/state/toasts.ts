import { create } from "zustand";

export interface Toast {
  id: number;
  tone: "info" | "warning" | "error";
  text: string;
}

const INFO_MILLISECONDS = 6000;
let count = 0;

/** Messages that belong to no one screen. Warnings and errors stay until they are dismissed. */
export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function notify(text: string, tone: Toast["tone"] = "info"): void {
  const id = count++;
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((toast) => toast.text !== text), { id, tone, text }],
  }));
  if (tone === "info") setTimeout(() => dismissToast(id), INFO_MILLISECONDS);
}

export function dismissToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const isCancellation = (error: unknown): boolean =>
  error instanceof Error && error.name === "AbortError";

/** For `.catch`: shows any failure but the user's own cancelling. */
export function showFailure(error: unknown): void {
  if (!isCancellation(error)) notify(messageOf(error), "error");
}
