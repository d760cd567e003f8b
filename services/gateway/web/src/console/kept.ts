import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";

const useStore = create<Record<string, unknown>>()(
  persist(() => ({}), { name: "moot.console.kept", storage: createJSONStorage(() => sessionStorage) }),
);

export function clearKept(): void {
  useStore.setState({}, true);
}

/** State that outlives its screen, until the tab closes or its user signs out. Not in the address: it may be personal. */
export function useKept<T>(key: string, initial: T): [T, (value: T | undefined) => void] {
  const value = useStore((kept) => kept[key] as T | undefined);
  return [value ?? initial, (next) => useStore.setState({ [key]: next })];
}
