import { Moon, Sun } from "lucide-react";
import { useWords } from "../text/words";
import { IconButton } from "./IconButton";
import { currentTheme, useChosenTheme } from "./theme";

export function ThemeButton() {
  const words = useWords();
  const dark = useChosenTheme(currentTheme) === "dark";
  return (
    <IconButton
      icon={dark ? Sun : Moon}
      label={dark ? words.lightTheme : words.darkTheme}
      onClick={() => useChosenTheme.setState({ theme: dark ? "light" : "dark" })}
    />
  );
}
