import type { ReactNode } from "react";
import { Problem } from "../ui/Problem";

interface Props {
  title: ReactNode;
  tools?: ReactNode;
  error?: unknown;
  /** Takes the window's height, and leaves scrolling to its content. */
  fills?: boolean;
  children: ReactNode;
}

export function Page({ title, tools, error, fills, children }: Props) {
  return (
    <main className={`page ${fills ? "fills" : ""}`}>
      <header className="row apart">
        <h1>{title}</h1>
        <div className="row">{tools}</div>
      </header>
      <Problem error={error} />
      {children}
    </main>
  );
}
