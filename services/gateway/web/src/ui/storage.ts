/** The browser's storage, or memory where that is denied, as it can be to a frame in another site. */

export type Lasting = "localStorage" | "sessionStorage";
export type Kept = Partial<Record<Lasting, Record<string, string>>>;

// A frame's name is the one thing that its host can give it before its scripts run. `embed.ts` puts its copy there.
const NAMED = "moot:";
const kept: Kept =
  parent !== window && window.name.startsWith(NAMED) ? JSON.parse(window.name.slice(NAMED.length)) : {};

function native(lasting: Lasting): Storage | undefined {
  try {
    window[lasting].getItem("");
    return window[lasting];
  } catch {
    return undefined;
  }
}

export function storageFor(lasting: Lasting) {
  const own = native(lasting);
  kept[lasting] ??= {};
  const copy = kept[lasting];
  function tellHost() {
    if (parent === window) return;
    window.name = NAMED + JSON.stringify(kept);
    parent.postMessage({ moot: "keep", lasting, items: copy }, "*");
  }
  return {
    keys: () => Object.keys(own ?? copy),
    getItem: (key: string) => (own ? own.getItem(key) : (copy[key] ?? null)),
    setItem(key: string, value: string) {
      if (own) return own.setItem(key, value);
      copy[key] = value;
      tellHost();
    },
    removeItem(key: string) {
      if (own) return own.removeItem(key);
      delete copy[key];
      tellHost();
    },
  };
}
