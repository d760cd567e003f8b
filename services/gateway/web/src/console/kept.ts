import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { useSession } from "./session";

const useStore = create<Record<string, unknown>>()(
  persist(() => ({}), { name: "moot.console.kept", storage: createJSONStorage(() => sessionStorage) }),
);

useSession.subscribe((session, before) => session.token !== before.token && useStore.setState({}, true));

/** State that outlives its screen, until the tab closes or its user signs out. Not in the address: it may be personal. */
export function useKept<T>(key: string, initial: T): [T, (value: T | undefined) => void] {
  const value = useStore((kept) => kept[key] as T | undefined);
  return [value ?? initial, (next) => useStore.setState({ [key]: next })];
}
