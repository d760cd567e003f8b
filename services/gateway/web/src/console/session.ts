import { type Identity, Moot, type RequestOptions, type Teams } from "@moot/client";
import useSWR from "swr";
import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { GATEWAY_URL } from "../gateway";

/** The token lasts as long as the tab: the chat, which strangers write into, is served from the same origin. */
export const useSession = create<{ token?: string; refusal?: string }>()(
  persist(() => ({}), { name: "moot.console", storage: createJSONStorage(() => sessionStorage) }),
);

export const moot = new Moot({ url: GATEWAY_URL, token: useSession.getState().token });

export function signIn(token: string): void {
  moot.http.token = token;
  useSession.setState({ token, refusal: undefined });
}

export function signOut(refusal?: string): void {
  useSession.setState({ token: undefined, refusal });
}

/** Take the token of a sign-in link, and keep it out of the address bar and the history. */
export function followSignInLink(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  signIn(token);
  location.replace("#/");
}

/** A GET, repeated every so often while the tab is visible. */
export function useApi<T>(path: string | false, query?: RequestOptions["query"], everyMs = 0) {
  const read = () => moot.http.request<T>("GET", path as string, { query, repeatable: false, timeoutMs: 130_000 });
  return useSWR<T>(path && [path, query], read, { refreshInterval: everyMs, dedupingInterval: 500 });
}

export function useIsAdmin(): boolean {
  return useApi<Identity>("/v1/me").data?.role === "admin";
}

/** What the log records as `by` for this token. */
export function useName(): string | undefined {
  return useApi<Identity>("/v1/me").data?.userId.replace(/^token:/, "");
}

export function useTeams() {
  return useApi<Teams>("/v1/teams");
}
