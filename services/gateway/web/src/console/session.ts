import { type Identity, Moot, type RequestOptions, type Teams } from "@moot/client";
import useSWR from "swr";
import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { GATEWAY_URL } from "../gateway";
import { clearDrafts } from "../thread/drafts";
import { clearKept } from "./kept";

/** The token lasts as long as the tab: the chat, which strangers write into, is served from the same origin. */
export const useSession = create<{ token?: string; refusal?: string; userId?: string }>()(
  persist(() => ({}), { name: "moot.console", storage: createJSONStorage(() => sessionStorage) }),
);

export const moot = new Moot({ url: GATEWAY_URL, token: useSession.getState().token });

export function signIn(token: string): void {
  moot.http.token = token;
  useSession.setState({ token, refusal: undefined });
}

function clearUnsent() {
  clearDrafts();
  clearKept();
}

/** Drafts outlast a token that was refused, in case the same person signs in again. */
export function signOut(refusal?: string): void {
  if (!refusal) clearUnsent();
  useSession.setState({ token: undefined, refusal });
}

/** Nobody is shown the drafts of whoever was signed in before. */
export function signedInAs(userId: string): void {
  if ((useSession.getState().userId ?? userId) !== userId) clearUnsent();
  useSession.setState({ userId });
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

export function useMe(): Identity | undefined {
  return useApi<Identity>("/v1/me").data;
}

export function roleOf({ role, readOnly }: Identity): string {
  return readOnly ? "auditor" : role;
}

/** An auditor too, who is shown all that an admin is. */
export function useIsAdmin(): boolean {
  return useMe()?.role === "admin";
}

/** What the log records as `by` for this token. */
export function useName(): string | undefined {
  return useMe()?.userId.replace(/^token:/, "");
}

export function useTeams() {
  return useApi<Teams>("/v1/teams");
}
