// The script that a firm puts in its own site. It is a classic script, so it imports nothing but types.
import type { Site } from "@moot/client";
import type { Status } from "./chat/host";
import type { Lasting } from "./ui/storage";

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

  const language = () => script.dataset.language ?? document.documentElement.lang;
  const chinese = /hant|^yue|-(hk|tw|mo)/i.test(language()) ? ["關閉", "新回覆"] : ["关闭", "新回复"];
  const [closeLabel, unreadLabel] = /^(zh|yue)\b/i.test(language()) ? chinese : ["Close", "new reply"];

  // What must outlast a change of page is kept in the site's own storage, which a browser may deny too.
  const keyOf = (what: string) => `moot.${what}@${gateway.href}`;
  function recall(lasting: Lasting, what: string): unknown {
    try {
      return JSON.parse(window[lasting].getItem(keyOf(what)) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }
  function keep(lasting: Lasting, what: string, value: unknown) {
    try {
      window[lasting].setItem(keyOf(what), JSON.stringify(value));
    } catch {
      // The chat then lasts as long as this page.
    }
  }

  // A constructed sheet and a shadow root: the site's own styles and policy leave both alone.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    :host { all: initial; }
    #open, #panel { position: fixed; z-index: 2147483000; right: 20px; border: 0; box-shadow: 0 8px 32px #0004; }
    #open { bottom: 20px; width: 56px; height: 56px; border-radius: 50%; background: ${color}; cursor: pointer; }
    #open::before { content: ""; display: block; width: 26px; height: 24px; margin: auto; background: ${ink};
      clip-path: path("M6 1h14a6 6 0 0 1 6 6v6a6 6 0 0 1-6 6h-8l-6 5v-5a6 6 0 0 1-6-6V7a6 6 0 0 1 6-6z"); }
    #open span { position: absolute; top: -4px; right: -4px; min-width: 20px; border: 2px solid #fff; border-radius: 12px;
      background: #c5221f; color: #fff; font: 600 12px/20px system-ui, sans-serif; }
    #panel { bottom: 88px; width: 420px; height: min(720px, 100dvh - 108px); border-radius: 16px; overflow: hidden;
      background: Canvas; }
    iframe { display: block; width: 100%; height: 100%; border: 0; }
    #close { position: absolute; top: 8px; right: 8px; width: 44px; height: 44px; border: 0; border-radius: 50%;
      background: ${color}; color: ${ink}; font: 24px/1 system-ui, sans-serif; cursor: pointer; }
    @media (max-width: 520px), (max-height: 520px) { #panel { inset: 0; width: 100%; height: 100dvh; border-radius: 0; } }`);
  const host = make("div", { id: "moot-chat" });
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  const button = make("button", { id: "open", type: "button", title: name, ariaExpanded: "false" });
  const badge = make("span");
  const panel = make("div", { id: "panel", hidden: true });
  const close = make("button", { id: "close", type: "button", ariaLabel: closeLabel, textContent: "×" });
  let frame: HTMLIFrameElement | undefined;
  let status: Status | undefined;
  button.append(badge);
  panel.append(close);
  root.append(button, panel);

  const tell = (message: object) => frame?.contentWindow?.postMessage(message, gateway.origin);
  const sendToken = () => tell({ moot: "token", token: script.dataset.token });
  const sendPanel = () => tell({ moot: "panel", open: !panel.hidden });

  /** The chat has a Close button of its own only once it has started. */
  function draw(now?: Status) {
    status = now;
    close.hidden = Boolean(status);
    badge.hidden = !status?.unread;
    badge.textContent = String(status?.unread ?? "");
    button.ariaLabel = status?.unread ? `${name}: ${unreadLabel}` : name;
    if (status?.hasConversations !== undefined) keep("localStorage", "used", status.hasConversations);
  }

  function load() {
    frame?.remove();
    const kept = { localStorage: recall("localStorage", "frame"), sessionStorage: recall("sessionStorage", "frame") };
    const options = new URLSearchParams({ embed: "1", team: script.dataset.team ?? "", language: language() });
    const src = new URL(`?${options}`, gateway).href;
    frame = make("iframe", { title: name, name: `moot:${JSON.stringify(kept)}`, src });
    // What has loaded may be an error page. If it is the chat, that answers.
    frame.addEventListener("load", () => {
      draw();
      sendPanel();
    });
    panel.prepend(frame);
  }

  function show(open: boolean) {
    if (open && !status) load();
    panel.hidden = !open;
    button.ariaExpanded = String(open);
    keep("sessionStorage", "open", open);
    sendPanel();
  }

  function choose(open: boolean) {
    show(open);
    (open ? frame : button)?.focus();
  }

  new MutationObserver(sendToken).observe(script, { attributeFilter: ["data-token"] });
  button.addEventListener("click", () => choose(Boolean(panel.hidden)));
  close.addEventListener("click", () => choose(false));
  addEventListener("message", ({ source, origin, data }) => {
    if (!frame || source !== frame.contentWindow || origin !== gateway.origin) return;
    if (data?.moot === "ready") sendToken();
    if (data?.moot === "status") draw(data.status);
    if (data?.moot === "close") choose(false);
    if (data?.moot === "keep") keep(data.lasting, "frame", data.items);
  });
  // Back may bring a page as it was left.
  addEventListener("pageshow", ({ persisted }) => persisted && show(recall("sessionStorage", "open") === true));

  draw();
  if (recall("sessionStorage", "open")) show(true);
  // Out of sight, to learn of replies.
  else if (recall("localStorage", "used")) load();
  if (document.body) document.body.append(host);
  else addEventListener("DOMContentLoaded", () => document.body.append(host));
})();
