import "./button.css";
import { useState } from "react";
import { Button as AriaButton, type ButtonProps } from "react-aria-components";
import { showFailure } from "../../state/toasts";

export interface StudioButtonProps extends Omit<ButtonProps, "className"> {
  /** At most one `primary` in a view. A link takes the same look from the class `button`. */
  variant?: "plain" | "primary" | "quiet" | "danger";
  large?: boolean;
}

export function Button({ variant = "plain", large, isPending, onPress, ...props }: StudioButtonProps) {
  return (
    <AriaButton
      {...props}
      className={`button button-${variant}${large ? " button-large" : ""}`}
      // React Aria's own pending state announces the button by id, which says nothing once the button is gone.
      aria-disabled={isPending}
      onPress={isPending ? undefined : onPress}
    />
  );
}

/** For work that takes a moment: it waits visibly, takes no second press meanwhile, and reports a failure. */
export function TaskButton({ task, ...props }: StudioButtonProps & { task(): Promise<unknown> }) {
  const [pending, setPending] = useState(false);
  const run = () => {
    setPending(true);
    task()
      .catch(showFailure)
      .finally(() => setPending(false));
  };
  return <Button {...props} isPending={pending} onPress={run} />;
}
