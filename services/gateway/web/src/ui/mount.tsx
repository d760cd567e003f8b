import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import { keepButtonsSteady } from "./steadyButtons";
import { followChosenTheme } from "./theme";
import "./theme.css";

export function mount(app: ReactNode): void {
  followChosenTheme();
  keepButtonsSteady();
  createRoot(document.getElementById("root") as HTMLElement).render(app);
}
