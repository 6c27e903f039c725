import "./notice.css";
import type { ReactNode } from "react";

interface Props {
  tone?: "info" | "warning" | "error";
  /** Buttons that offer the remedy. */
  actions?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = "info", actions, children }: Props) {
  return (
    <div className={`notice notice-${tone}`} role={tone === "error" ? "alert" : "status"}>
      <div className="notice-text">{children}</div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}
