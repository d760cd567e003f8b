/** The site that embeds the chat. The content security policy decides which sites can. */
import { useEffect } from "react";
import { create } from "zustand";

export const OPTIONS = new URLSearchParams(location.search);
export const EMBEDDED = OPTIONS.has("embed") && parent !== window;

/** What the site's button and panel go by. Without one, the chat has not started, and the site draws a Close button. */
export interface Status {
  /** Unknown until the list has been read. */
  hasConversations?: boolean;
  unread: number;
}

let status: Status | undefined;
const useSight = create(() => ({ panelOpen: !EMBEDDED, tabVisible: !document.hidden }));

export function tellHost(what: "ready" | "close" | "status"): void {
  if (EMBEDDED) parent.postMessage({ moot: what, status }, "*");
}

function hearHost(what: "token" | "panel", hear: (data: { token?: string; open?: boolean }) => void): void {
  addEventListener("message", ({ source, data }) => EMBEDDED && source === parent && data?.moot === what && hear(data));
}

document.addEventListener("visibilitychange", () => useSight.setState({ tabVisible: !document.hidden }));
hearHost("panel", ({ open }) => {
  useSight.setState({ panelOpen: Boolean(open) });
  tellHost("status");
});

/** Whether the visitor can see the chat. */
export function useInSight(): boolean {
  return useSight(({ panelOpen, tabVisible }) => panelOpen && tabVisible);
}

export function useHostStatus(hasConversations: boolean | undefined, unread: number): void {
  useEffect(() => {
    status = { hasConversations, unread };
    tellHost("status");
  }, [hasConversations, unread]);
  useEffect(
    () => () => {
      status = undefined;
      tellHost("status");
    },
    [],
  );
}

/** The JWT of the site's own signed-in user, if it has one. `onChange` hears of each later one. */
export function hostToken(onChange: (token?: string) => void): Promise<string | undefined> {
  if (!EMBEDDED) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    let hear: (token?: string) => void = resolve;
    hearHost("token", ({ token }) => {
      hear(token || undefined);
      hear = onChange;
    });
    tellHost("ready");
  });
}
