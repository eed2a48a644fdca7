// The keyboard. The list that annotators see is in keys_dialog.html.

import { isTabbedTo, keyOf } from "./keys.js";
import { recall, remember } from "./storage.js";

const DIALOG_KEYS = { g: "guidelines", h: "meanings", "?": "shortcuts" };
// Held down, these would answer the whole page or make the audio stutter.
const NEVER_REPEATED = /^[\dp ]$/;

// A preview has no `submit` button.
export function bindShortcuts({ claims, evidence, player, submit }) {
  const speech = document.querySelector("#speech-text");
  const scrollSpeech = (screens) => speech?.scrollBy({ top: screens * speech.clientHeight });
  const answer = (choice) => claims.answerAndMoveOn(choice) && submit?.focus();
  const actions = {
    ...Object.fromEntries([..."123456789"].map((digit) => [digit, () => answer(digit - 1)])),
    j: () => claims.move(1),
    k: () => claims.move(-1),
    arrowdown: () => claims.move(1),
    arrowup: () => claims.move(-1),
    n: () => claims.nextUnanswered(),
    d: () => claims.toggleNote(),
    e: () => evidence?.toggleKeys(),
    s: () => scrollSpeech(0.4),
    w: () => scrollSpeech(-0.4),
    p: () => player?.toggle(),
    " ": () => player?.toggle(),
    b: () => player?.seek(-10),
    f: () => player?.seek(10),
    "-": () => player?.changeSpeed(-1),
    "+": () => player?.changeSpeed(1),
    "=": () => player?.changeSpeed(1),
  };

  const enabled = document.querySelector("#use-shortcuts");
  enabled.checked = recall("shortcuts") ?? true;
  enabled.addEventListener("change", () => remember("shortcuts", enabled.checked));

  addEventListener("keydown", (event) => {
    // A withdrawn unit has left the page.
    if (!document.querySelector("#sheet")) return;
    const dialog = document.querySelector("dialog[open]");
    // A tablet shows the keys once it is seen to have some.
    if (!dialog) document.body.classList.add("has-keys");
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !dialog) {
      event.preventDefault();
      submit?.click();
    }
    if (!enabled.checked || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("textarea")) return;

    const key = keyOf(event);
    if (key in DIALOG_KEYS && (!dialog || dialog.id === DIALOG_KEYS[key])) {
      event.preventDefault();
      if (dialog) dialog.close();
      else document.getElementById(DIALOG_KEYS[key])?.showModal();
    } else if (Object.hasOwn(actions, key) && !dialog && !belongsToControl(key, event.target, player)) {
      event.preventDefault();
      // Firefox presses a button when Space comes up, whatever became of its going down.
      if (key === " ") addEventListener("keyup", (up) => up.preventDefault(), { once: true });
      if (!(event.repeat && NEVER_REPEATED.test(key))) actions[key]();
    }
  });
}

function belongsToControl(key, target, player) {
  if (key.startsWith("arrow")) return target.matches("select, audio, #speech-text");
  if (key !== " ") return false;
  if (target.matches("#speech-text")) return !player || isTabbedTo(target);
  return target.matches("audio") || (isTabbedTo(target) && target.matches("button, summary, select, input:not(:checked)"));
}
