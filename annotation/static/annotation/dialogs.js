import { send } from "./api.js";
import { words } from "./words.js";

const TOAST_MS = 4000;

export function bindDialogs() {
  // Newer browsers act on `commandfor` by themselves, even without JavaScript.
  for (const button of document.querySelectorAll("[commandfor]")) {
    const dialog = document.getElementById(button.getAttribute("commandfor"));
    button.addEventListener("click", () => dialog.showModal());
  }
  for (const message of document.querySelectorAll("[data-message]")) fade(message);
  // The page holds each answer's help once, in its dialog.
  document.querySelectorAll(".meanings dd").forEach(({ textContent: help }, place) => {
    for (const radio of document.querySelectorAll(`.choice:nth-child(${place + 1}) input`)) radio.title = help;
  });
}

export function bindProblemForm() {
  const form = document.querySelector("#problem-form");
  const alert = form.querySelector("[role=alert]");
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const { status, body } = await send("POST", form.dataset.url, { problem: form.problem.value });
    alert.hidden = status === 200;
    if (status !== 200) {
      alert.textContent = body.detail ?? words.notReported;
      return;
    }
    form.reset();
    form.closest("dialog").close();
    toast(words.reported);
  });
}

function toast(text) {
  const message = document.createElement("p");
  message.className = "notice success";
  message.role = "status";
  message.textContent = text;
  document.querySelector(".toasts").append(message);
  fade(message);
}

function fade(message) {
  setTimeout(() => message.remove(), message.matches(".error") ? 3 * TOAST_MS : TOAST_MS);
}
