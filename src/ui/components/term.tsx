import "./term.css";
import type { ReactNode } from "react";
import { Button, Dialog, DialogTrigger, Heading, Popover } from "react-aria-components";
import { glossary, type TermName } from "./glossary";

interface ExplanationProps {
  title: string;
  text: ReactNode;
  /** A button under the text. */
  action?: ReactNode;
  className?: string;
  children: ReactNode;
}

/** Words that open an explanation when pressed, by mouse, touch or keyboard. */
export function Explanation({ title, text, action, className = "term", children }: ExplanationProps) {
  return (
    <DialogTrigger>
      <Button className={className}>{children}</Button>
      <Popover className="explanation" offset={6}>
        <Dialog>
          <Heading slot="title">{title}</Heading>
          <p>{text}</p>
          {action && <p>{action}</p>}
        </Dialog>
      </Popover>
    </DialogTrigger>
  );
}

export function Term({ name, children = name }: { name: TermName; children?: ReactNode }) {
  return (
    <Explanation title={name} text={glossary[name]}>
      {children}
    </Explanation>
  );
}
