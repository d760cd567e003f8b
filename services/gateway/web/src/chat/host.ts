/** The site that embeds the chat. The content security policy decides which sites can. */

export const OPTIONS = new URLSearchParams(location.search);
export const EMBEDDED = OPTIONS.has("embed") && parent !== window;

export function tellHost(what: "ready" | "close"): void {
  parent.postMessage({ moot: what }, "*");
}

/** The JWT of the site's own signed-in user, if it has one. `onChange` hears of each later one. */
export function hostToken(onChange: (token?: string) => void): Promise<string | undefined> {
  if (!EMBEDDED) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    let hear: (token?: string) => void = resolve;
    addEventListener("message", ({ source, data }) => {
      if (source !== parent || data?.moot !== "token") return;
      hear(data.token || undefined);
      hear = onChange;
    });
    tellHost("ready");
  });
}
