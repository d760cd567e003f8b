/**
 * Keeps a click from firing a button that the person cannot have meant: one that has only just appeared, changed or
 * moved. It covers every element with `data-effect`. A value, as in `data-effect="fork"`, says what the button does
 * where its label changes and its effect does not.
 */
import { type Language, matchLanguage } from "../text/language";
import "./steadyButtons.css";

/** Longer than a double click, and than it takes to see that something has changed. */
const SETTLE_MS = 600;
const LOOK_EVERY_MS = 100;
const SLACK_PX = 8;
const REASON_MS = 4000;
const REASON: Record<Language, string> = {
  en: "That button had only just appeared or moved, so it was not pressed. Check it, then press again.",
  "zh-Hans": "这个按钮刚刚出现或移动过，所以没有生效。请看清后再按一次。",
  "zh-Hant": "這個按鈕剛剛出現或移動過，所以沒有生效。請看清楚再按一次。",
};

interface Seen {
  meaning: string;
  x: number;
  y: number;
  /** How far the boxes around it are scrolled, and how much they hold. */
  scrolled: { x: number; y: number; height: number };
  reflowedAt: number;
  changedAt: number;
  movedAt: number;
  firedAt: number;
}

const seen = new WeakMap<Element, Seen>();
let press: { button: Element; meaning: string; wasReady: boolean } | undefined;
let tabbedAt = -Infinity;

export function keepButtonsSteady(): void {
  new MutationObserver(lookAtAll).observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ["open", "hidden", "class", "aria-label", "data-effect"],
  });
  // For what moves with no change to the document, such as a picture that loads.
  setInterval(lookAtAll, LOOK_EVERY_MS);
  addEventListener("pointerdown", onPress, true);
  addEventListener("keydown", onKey, true);
  addEventListener("click", onClick, true);
}

function lookAtAll() {
  for (const button of document.querySelectorAll("[data-effect]")) look(button);
}

function look(button: Element): Seen {
  const now = performance.now();
  const { x, y } = button.getBoundingClientRect();
  const [meaning, scrolled] = [meaningOf(button), scrollingAround(button)];
  const never = { reflowedAt: -Infinity, movedAt: -Infinity, firedAt: -Infinity };
  const last = seen.get(button) ?? { meaning, x, y, scrolled, changedAt: now, ...never };
  if (meaning !== last.meaning) last.changedAt = now;
  if (scrolled.height !== last.scrolled.height) last.reflowedAt = now;
  // The person's own scrolling is no surprise. That which follows a change of the content is.
  if (now - last.reflowedAt > LOOK_EVERY_MS * 1.5) {
    last.x += carried(x - last.x, last.scrolled.x - scrolled.x);
    last.y += carried(y - last.y, last.scrolled.y - scrolled.y);
  }
  if (Math.hypot(x - last.x, y - last.y) > SLACK_PX) Object.assign(last, { x, y, movedAt: now });
  seen.set(button, Object.assign(last, { meaning, scrolled }));
  const settling = isRecent(last.changedAt, last.movedAt, last.firedAt);
  if (settling !== (button.ariaDisabled === "true")) button.ariaDisabled = settling ? "true" : null;
  return last;
}

/** How much of a move the scrolling explains. A sticky or fixed button goes only part of the way, or none of it. */
function carried(move: number, scroll: number): number {
  return Math.min(Math.max(move, Math.min(scroll, 0)), Math.max(scroll, 0));
}

/** A button that a dialog covered appears when the dialog closes. */
function meaningOf(button: Element): string {
  const covered = [...document.querySelectorAll("dialog[open]")].some((dialog) => !dialog.contains(button));
  const effect = button.getAttribute("data-effect");
  const label = effect && effect !== "true" ? effect : `${button.ariaLabel} ${button.textContent}`;
  return `${covered} ${label}`;
}

function scrollingAround(button: Element): Seen["scrolled"] {
  const sum = { x: 0, y: 0, height: 0 };
  for (let box = button.parentElement; box; box = box.parentElement) {
    sum.x += box.scrollLeft;
    sum.y += box.scrollTop;
    sum.height += box.scrollHeight;
    if (box instanceof HTMLDialogElement) break;
  }
  return sum;
}

function isRecent(...times: number[]): boolean {
  return performance.now() - Math.max(...times) < SETTLE_MS;
}

function buttonOf({ target }: Event): Element | null {
  return target instanceof Element ? target.closest("[data-effect]") : null;
}

/** A press is judged as it begins: a slow one does not outlast the guard, and a phone's keyboard may close during it. */
function onPress(event: PointerEvent) {
  const button = buttonOf(event);
  press = button ? { button, meaning: look(button).meaning, wasReady: button.ariaDisabled !== "true" } : undefined;
}

function onKey(event: KeyboardEvent) {
  if (event.key === "Tab") tabbedAt = performance.now();
  if (event.repeat && event.key === "Enter" && buttonOf(event)) event.preventDefault();
}

function onClick(event: MouseEvent) {
  const button = buttonOf(event);
  const began = press;
  press = undefined;
  const byKey = event.detail === 0;
  // Enter in a field clicks its form's button, wherever that is.
  if (!button || (byKey && document.activeElement?.matches("input, select"))) return;
  const state = look(button);
  let meant = button.ariaDisabled !== "true";
  if (byKey) meant = !isRecent(state.firedAt) && (!isRecent(state.changedAt) || tabbedAt > state.changedAt);
  else if (began?.button === button) meant = began.wasReady && began.meaning === state.meaning;
  if (meant && event.detail < 2) {
    state.firedAt = performance.now();
    look(button);
    return;
  }
  event.preventDefault();
  event.stopImmediatePropagation();
  // A repeat of a click that has worked needs no reason.
  if (!isRecent(state.firedAt) || state.changedAt > state.firedAt) sayWhy(button);
}

function sayWhy(button: Element) {
  document.querySelector(".not-pressed")?.remove();
  const reason = Object.assign(document.createElement("p"), { className: "not-pressed", popover: "manual" });
  reason.role = "alert";
  reason.textContent = REASON[matchLanguage([document.documentElement.lang])];
  (button.closest("dialog") ?? document.body).append(reason);
  reason.showPopover?.();
  setTimeout(() => reason.remove(), REASON_MS);
}
