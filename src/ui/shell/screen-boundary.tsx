import { Component, type ReactNode } from "react";
import { messageOf } from "../../state/toasts";
import { EmptyState } from "../components/layout";

/** A screen that fails to load or draw must not take the header, or a run in progress, with it. */
export class ScreenBoundary extends Component<{ children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { failure: messageOf(error) };
  }

  override render() {
    if (this.state.failure === undefined) return this.props.children;
    return (
      <EmptyState title="This screen could not be shown">
        {this.state.failure} Reload the page to try again; your datasets, runs and models are kept.
      </EmptyState>
    );
  }
}
