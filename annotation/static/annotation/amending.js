// What only an amendment shows: the answers that it would replace, and the time that is left.

import { forCount, words } from "./words.js";

export function showChanges(claims, submitted) {
  const { answers } = claims;
  for (const row of claims.rows) {
    const before = submitted[row.dataset.key];
    const { dataset } = row.querySelector(".claim-text");
    if (before && before !== answers[row.dataset.key]) dataset.before = words.was[before];
    else delete dataset.before;
  }
}

export function countDown(seconds) {
  // By the date, which unlike a timer runs on while a laptop sleeps.
  const deadline = Date.now() + seconds * 1000;
  setInterval(() => {
    const minutes = Math.ceil((deadline - Date.now()) / 60_000);
    const tag = document.querySelector("#time-left");
    const sentence = minutes > 0 ? forCount(words.minutesLeft, minutes) : words.tooLate;
    if (tag.textContent !== sentence) tag.textContent = sentence;
  }, 1000);
}
