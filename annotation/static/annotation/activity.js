// Totals of what the annotator does on the page. What they are told of it is in recorded.md.

import { recall, remember } from "./storage.js";

// Reading a screenful takes no input, so a while after the last one still counts.
const IDLE_AFTER_MS = 90_000;
const TICK_MS = 1000;
// A background tab's timers may fire only once a minute. A longer gap is a sleeping laptop.
const LONGEST_GAP_MS = 90_000;
const INPUTS = ["keydown", "pointerdown", "pointermove", "scroll", "wheel"];

export class Activity {
  #id;
  #totals;
  #audio;
  #lastInput = performance.now();
  #lastTick = performance.now();
  #isAway = false;

  constructor(totalsSoFar, { id, audio, text }) {
    this.#id = id;
    // A reload asks for its page before the last autosave is sent, so the server's totals lag.
    const kept = recall("activity");
    const latest = ([name, total]) => [name, kept?.id === id ? Math.max(total, kept[name]) : total];
    this.#totals = Object.fromEntries(Object.entries(totalsSoFar).map(latest));
    this.#audio = audio;
    const note = () => (this.#lastInput = performance.now());
    for (const type of INPUTS) addEventListener(type, note, { capture: true, passive: true });
    for (const type of ["blur", "focus", "visibilitychange", "pagehide"]) addEventListener(type, () => this.#tick());
    addEventListener("copy", () => (this.#totals.copied_characters += selectedWithin(text)));
    setInterval(() => this.#tick(), TICK_MS);
  }

  get isActive() {
    return this.#isListening || (!document.hidden && performance.now() - this.#lastInput < IDLE_AFTER_MS);
  }

  get totals() {
    this.#tick();
    return { ...this.#totals };
  }

  get #isListening() {
    return this.#audio !== null && !this.#audio.paused;
  }

  #tick() {
    const now = performance.now();
    const gap = now - this.#lastTick;
    const seconds = Math.min(gap, 2 * TICK_MS) / 1000;
    if (this.isActive) this.#totals.active_seconds += seconds;
    if (this.#isListening) this.#totals.audio_seconds += seconds;
    if (this.#isAway) this.#totals.away_seconds += Math.min(gap, LONGEST_GAP_MS) / 1000;
    this.#isAway = document.hidden || !document.hasFocus();
    this.#lastTick = now;
    remember("activity", { id: this.#id, ...this.#totals });
  }
}

// Selecting the whole page copies the speech too.
function selectedWithin(element) {
  const selection = getSelection();
  if (selection.rangeCount === 0 || !selection.getRangeAt(0).intersectsNode(element)) return 0;
  const range = selection.getRangeAt(0).cloneRange();
  if (!element.contains(range.startContainer)) range.setStart(element, 0);
  if (!element.contains(range.endContainer)) range.setEnd(element, element.childNodes.length);
  return range.toString().replace(/\s+/g, " ").trim().length;
}
