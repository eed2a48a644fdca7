// In the console, a digit chooses the label in its place. The focus follows, so Enter sends the form.

import { keyOf } from "./keys.js";
import { recall } from "./storage.js";

addEventListener("keydown", (event) => {
  if (recall("shortcuts") === false || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("textarea, audio")) return;
  const choices = [...document.querySelectorAll("[type=radio][aria-keyshortcuts]")];
  const choice = choices.find((radio) => radio.getAttribute("aria-keyshortcuts") === keyOf(event));
  if (!choice) return;
  event.preventDefault();
  choice.click();
  choice.focus();
});
