// A timed transcript: marks the line that is being spoken, and plays from the one that is chosen.

import { Following } from "./following.js";
import { keyOf } from "./keys.js";
import { reload } from "./player.js";

const STEPS = { arrowdown: 1, j: 1, arrowup: -1, k: -1 };
// A player may land a little before the time that it was sent to.
const LEEWAY_SECONDS = 0.05;

const $ = (selector) => document.querySelector(selector);
const [audio, text] = [$("#audio"), $("#speech-text")];
const lines = [...text.querySelectorAll(".line[data-start]")];
const following = new Following(text, $("#follow"));
let spoken = [];
let tabStop = null;
let cameFrom = null;

const startOf = (line) => Number(line.dataset.start);
const timeOf = (line) => line.querySelector(".time");
const isMarking = () => $("#click-does [value=mark]")?.checked;

// Several where people talk at once, and through a pause the last one.
function linesAt(seconds) {
  const begun = lines.filter((line) => startOf(line) <= seconds);
  const going = begun.filter((line) => seconds < Number(line.dataset.end));
  return going.length > 0 ? going : begun.slice(-1);
}

function showSpoken() {
  const before = spoken;
  spoken = linesAt(audio.currentTime + LEEWAY_SECONDS);
  for (const line of before) if (!spoken.includes(line)) line.removeAttribute("aria-current");
  for (const line of spoken) if (!before.includes(line)) line.setAttribute("aria-current", "true");
  if (spoken.at(-1) === before.at(-1)) return;
  if (!document.activeElement.matches(".time")) makeTabStop(spoken.at(-1) ?? lines[0]);
  following.show(spoken.at(-1));
}

function follow() {
  showSpoken();
  following.resume(spoken.at(-1) ?? lines[0]);
}

function playFrom(line) {
  if (audio.error) reload(audio);
  audio.currentTime = startOf(line);
  audio.play().catch(() => {});
}

// One time of them all is in the order of Tab, and the arrows lead to the others.
function makeTabStop(line) {
  if (tabStop) timeOf(tabStop).tabIndex = -1;
  tabStop = line;
  timeOf(line).tabIndex = 0;
}

function focusOn(line) {
  makeTabStop(line);
  timeOf(line).focus();
}

function leaveLines() {
  (cameFrom ?? text).focus({ preventScroll: true });
  cameFrom = null;
}

function onClick(event) {
  const line = event.target.closest(".line");
  const isTime = event.target.matches(".time");
  // A screen reader clicks the sentence that is in focus to mark it.
  if (!line || (!isTime && (isMarking() || event.target.matches("[role=checkbox]")))) return;
  event.stopPropagation();
  if (lines.includes(line) && (isTime || getSelection().isCollapsed)) playFrom(line);
}

function onKeyAtTime(event) {
  if (!event.target.matches(".time") || event.ctrlKey || event.metaKey || event.altKey) return;
  const [key, line] = [keyOf(event), event.target.closest(".line")];
  if (Object.hasOwn(STEPS, key)) focusOn(lines[lines.indexOf(line) + STEPS[key]] ?? line);
  else if (key === "escape" || key === "t") leaveLines();
  else return;
  event.preventDefault();
  event.stopPropagation();
}

function onKey(event) {
  if (keyOf(event) !== "t" || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!text.isConnected || $("dialog[open]") || $("#use-shortcuts")?.checked === false) return;
  event.preventDefault();
  cameFrom = document.activeElement.closest("#sheet *");
  focusOn(spoken.at(-1) ?? lines[0]);
}

// The transcript comes first, so that marking evidence never sees a click that was meant to play.
text.addEventListener("click", onClick, { capture: true });
text.addEventListener("keydown", onKeyAtTime);
addEventListener("keydown", onKey);
// After a click, the keys still belong to the answers.
text.addEventListener("mousedown", (event) => event.target.matches(".time") && event.preventDefault());
$("#click-does")?.addEventListener("click", ({ target, detail }) => detail > 0 && target.blur());
$("#click-does")?.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());

audio.addEventListener("timeupdate", showSpoken);
audio.addEventListener("play", follow);
// A reload puts the audio and the text back where each was, which is no reason to move either.
let isRestoring = audio.currentTime > 0;
if (isRestoring) following.stop();
audio.addEventListener("seeked", () => (isRestoring ? (isRestoring = false) : follow()));
makeTabStop(lines[0]);
