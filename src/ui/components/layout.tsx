import "./layout.css";
import { type ReactNode, useState } from "react";

/** A screen with its controls on the left and its pictures on the right. On a phone they stack. */
export function Workspace({
  label,
  sidebar,
  children,
}: {
  label: string;
  sidebar: ReactNode;
  children: ReactNode;
}) {
  return (
    <div className="workspace">
      <section className="workspace-sidebar" aria-label={label}>
        {sidebar}
      </section>
      <div className="workspace-stage">{children}</div>
    </div>
  );
}

interface PanelProps {
  title?: ReactNode;
  /** At the far end of the title's line. */
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Panel({ title, actions, className = "", children }: PanelProps) {
  return (
    <section className={`panel ${className}`}>
      {title && (
        <header className="row">
          <h2>{title}</h2>
          {actions && <div className="row push">{actions}</div>}
        </header>
      )}
      {children}
    </section>
  );
}

/** Fills a screen that has nothing to show, and says what to do next. */
export function EmptyState({
  picture,
  title,
  actions,
  children,
}: {
  picture?: ReactNode;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <div className="empty-state">
      {picture}
      <h1>{title}</h1>
      {children && <p className="muted">{children}</p>}
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

/** Its content is rendered only while it is unfolded. */
export function Fold({ title, children }: { title: ReactNode; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <details className="fold" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {open && <div className="stack">{children}</div>}
    </details>
  );
}

/** A few named figures in a row. */
export function Facts({ facts }: { facts: { name: string; label?: ReactNode; value: ReactNode }[] }) {
  return (
    <dl className="facts">
      {facts.map(({ name, label = name, value }) => (
        <div key={name}>
          <dt className="hint">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
