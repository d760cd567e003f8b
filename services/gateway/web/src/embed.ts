// The script that a firm puts in its own site. It is a classic script, so it imports nothing but types.
import type { Site } from "@moot/client";

(async () => {
  const script = document.currentScript as HTMLScriptElement;
  const gateway = new URL(".", script.src);
  const site: Site = await (await fetch(new URL("v1/site", gateway))).json();
  if (![gateway.origin, ...(site.embedOrigins ?? [])].some((origin) => [location.origin, "*"].includes(origin))) {
    throw new Error(`Moot: ${location.origin} may not embed this chat. Add it to MOOT_EMBED_ORIGINS.`);
  }

  const make = <K extends keyof HTMLElementTagNameMap>(tag: K, fields: Partial<HTMLElementTagNameMap[K]> = {}) =>
    Object.assign(document.createElement(tag), fields);
  const name = site.name ?? "Chat";
  const color = site.color ?? "#14606b";
  const channel = (at: number) => (Number.parseInt(color.slice(at, at + 2), 16) / 255) ** 2.2;
  const ink = 0.2126 * channel(1) + 0.7152 * channel(3) + 0.0722 * channel(5) > 0.18 ? "#000" : "#fff";

  // A constructed sheet and a shadow root: the site's own styles and policy leave both alone.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    :host { all: initial; }
    button, iframe { position: fixed; z-index: 2147483000; right: 20px; border: 0; box-shadow: 0 8px 32px #0004; }
    button { bottom: 20px; width: 56px; height: 56px; border-radius: 50%; background: ${color}; cursor: pointer; }
    button::before { content: ""; display: block; width: 26px; height: 24px; margin: auto; background: ${ink};
      clip-path: path("M6 1h14a6 6 0 0 1 6 6v6a6 6 0 0 1-6 6h-8l-6 5v-5a6 6 0 0 1-6-6V7a6 6 0 0 1 6-6z"); }
    iframe { bottom: 88px; width: 420px; height: min(720px, 100dvh - 108px); border-radius: 16px; background: Canvas; }
    @media (max-width: 520px), (max-height: 520px) { iframe { inset: 0; width: 100%; height: 100dvh; border-radius: 0; } }`);
  const host = make("div", { id: "moot-chat" });
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  const button = make("button", { type: "button", title: name, ariaLabel: name, ariaExpanded: "false" });
  const frame = make("iframe", { title: name, hidden: true });
  root.append(button, frame);

  function show(open: boolean) {
    if (open && !frame.src) {
      const { team = "", language = document.documentElement.lang } = script.dataset;
      frame.src = new URL(`?${new URLSearchParams({ embed: "1", team, language })}`, gateway).href;
    }
    frame.hidden = !open;
    button.ariaExpanded = String(open);
    (open ? frame : button).focus();
  }

  const sendToken = () =>
    frame.contentWindow?.postMessage({ moot: "token", token: script.dataset.token }, gateway.origin);
  new MutationObserver(() => frame.src && sendToken()).observe(script, { attributeFilter: ["data-token"] });
  button.addEventListener("click", () => show(Boolean(frame.hidden)));
  addEventListener("message", ({ source, origin, data }) => {
    if (source !== frame.contentWindow || origin !== gateway.origin) return;
    if (data?.moot === "ready") sendToken();
    if (data?.moot === "close") show(false);
  });
  if (document.body) document.body.append(host);
  else addEventListener("DOMContentLoaded", () => document.body.append(host));
})();
