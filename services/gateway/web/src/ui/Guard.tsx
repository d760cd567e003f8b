import { Component, type ReactNode } from "react";

/** Keeps one part that cannot be drawn from blanking the whole page. React offers this only to a class. */
export class Guard extends Component<{ fallback: ReactNode; children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  override render() {
    return this.state.failed ? this.props.fallback : this.props.children;
  }
}
