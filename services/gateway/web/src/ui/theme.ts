import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { storageFor } from "./storage";

export type Theme = "light" | "dark";

/** The theme that the user chose. Until they do, the page follows the system. */
export const useChosenTheme = create<{ theme?: Theme }>()(
  persist(() => ({}), { name: "moot.theme", storage: createJSONStorage(() => storageFor("localStorage")) }),
);

export function currentTheme(): Theme {
  return useChosenTheme.getState().theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
}

export function followChosenTheme(): void {
  const apply = ({ theme }: { theme?: Theme }) =>
    document.documentElement.setAttribute("data-theme", theme ?? "system");
  apply(useChosenTheme.getState());
  useChosenTheme.subscribe(apply);
}

/** Use a firm's `#rrggbb`, with whichever of black and white can be read on it. */
export function applyBrandColor(color: string): void {
  const channel = (at: number) => (Number.parseInt(color.slice(at, at + 2), 16) / 255) ** 2.2;
  const luminance = 0.2126 * channel(1) + 0.7152 * channel(3) + 0.0722 * channel(5);
  const { style } = document.documentElement;
  style.setProperty("--brand", color);
  style.setProperty("--on-brand", luminance > 0.18 ? "#000" : "#fff");
  if (luminance > 0.18) style.setProperty("--brand-shade", "55%");
}
