// Keeps the page's player on a file that it can play, and says why when there is none.

import { send } from "./api.js";
import { reload } from "./player.js";

const PENDING = ["unchecked", "converting"];
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 20_000;

const audio = document.querySelector("#audio");
const notices = document.querySelector("#audio-notices");
let state = notices.dataset.state;
let wait = FIRST_WAIT_MS;
let timer;
let failedAt = 0;
// What the listener last asked for, which a player that has failed no longer knows.
let isWanted = false;
let isCutOff = false;

function trouble() {
  if (PENDING.includes(state)) return "pending";
  if (state === "damaged") return "damaged";
  return audio.error && (isCutOff ? "offline" : "error");
}

function showNotice() {
  for (const notice of notices.children) notice.hidden = notice.dataset.notice !== trouble();
}

function resume(url) {
  if (!audio.isConnected) return;
  reload(audio, url);
  if (isWanted) audio.play().catch(() => {});
}

function checkLater() {
  clearTimeout(timer);
  timer = setTimeout(check, (wait = Math.min(1.3 * wait, LONGEST_WAIT_MS)));
}

async function check() {
  const { status, body } = await send("GET", notices.dataset.url);
  isCutOff = status === 0;
  if (status === 200) state = body.audio_state;
  showNotice();
  if (status === 200 && body.audio_url === null) {
    audio.removeAttribute("src");
    audio.load();
    (audio.closest(".player") ?? audio).hidden = true;
  } else if (status === 200 && (audio.error || body.audio_url !== audio.getAttribute("src"))) {
    resume(body.audio_url);
  }
  if (audio.error || PENDING.includes(state)) checkLater();
}

audio.addEventListener("play", () => (isWanted = true));
audio.addEventListener("pause", () => (isWanted &&= audio.error !== null));
audio.addEventListener("error", () => {
  // Failing again at the same place is no reason to try sooner.
  if (Math.abs(audio.currentTime - failedAt) > 1) wait = FIRST_WAIT_MS;
  failedAt = audio.currentTime;
  isCutOff = audio.error?.code === MediaError.MEDIA_ERR_NETWORK || !navigator.onLine;
  showNotice();
  checkLater();
});
audio.addEventListener("canplay", showNotice);
addEventListener("online", () => {
  // A request on a connection that died may never fail.
  const isStarved = isWanted && audio.readyState < audio.HAVE_FUTURE_DATA;
  if (audio.error || isStarved) resume();
});
showNotice();
if (audio.error || PENDING.includes(state)) check();
