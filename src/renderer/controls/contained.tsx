import { Component, type ReactNode } from 'react';

/** A part of the window that fails alone. Without this, data that cannot be drawn would take the whole page with it. */
export class Contained extends Component<{ children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override render(): ReactNode {
    return this.state.hasFailed ? <p role="alert">This cannot be shown.</p> : this.props.children;
  }
}
