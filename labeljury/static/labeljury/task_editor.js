// Sends the task editor's form in the background, and takes what has changed from the page that
// comes back. So the server alone knows how a task is edited, checked, translated and drawn.

const form = document.querySelector("#task-editor");
const screen = form.querySelector(".screen");
const TYPING_MS = 250;
let timer;
let latest = 0;
let isRearranging = false;
let hasUnsaved = Boolean(form.querySelector("[data-unsaved]"));

addEventListener("beforeunload", (event) => {
  if (hasUnsaved) event.preventDefault();
});

form.addEventListener("input", ({ target }) => {
  if (target.name !== "screen") hasUnsaved = true;
  if (!target.closest("#task-fields")) return;
  target.removeAttribute("aria-invalid");
  target.closest(".field").querySelector(".errorlist")?.replaceChildren();
  clearTimeout(timer);
  timer = setTimeout(preview, TYPING_MS);
});

form.addEventListener("submit", (event) => {
  if (event.submitter?.name !== "edit") {
    hasUnsaved = false;
    return;
  }
  event.preventDefault();
  if (!isRearranging) rearrange(event.submitter.value);
});

async function preview() {
  const sent = new FormData(form);
  const page = await pageAfter("preview");
  // A new language has translated the shipped texts. What was typed meanwhile stands.
  if (!page || fieldIn(page, "shown_in").value === sent.get("shown_in")) return;
  for (const field of form.querySelectorAll("#task-fields :is([type=text], textarea), [name=shown_in]")) {
    if (field.value === sent.get(field.name)) field.value = fieldIn(page, field.name).value;
  }
}

async function rearrange(edit) {
  clearTimeout(timer);
  isRearranging = true;
  // Whatever was typed now would be lost with the fields.
  const typed = [...form.querySelectorAll("#task-fields :is([type=text], textarea):not([readonly])")];
  for (const field of typed) field.readOnly = true;
  const page = await pageAfter(edit);
  for (const field of typed) field.readOnly = false;
  isRearranging = false;
  if (!page) return;
  if (!edit.startsWith("start:")) hasUnsaved = true;
  for (const part of ["#task-fields", "#start-question"]) {
    form.querySelector(part)?.replaceWith(page.querySelector(part) ?? "");
  }
  fieldIn(form, "shown_in").value = fieldIn(page, "shown_in").value;
  focusAfter(edit);
}

// Null if there is none, or if a later request has overtaken this one.
async function pageAfter(edit) {
  const number = ++latest;
  const body = new FormData(form);
  const headers = { "X-CSRFToken": body.get("csrfmiddlewaretoken") };
  // Without these it is a script's request, which takes no lock and leaves no receipt.
  body.delete("csrfmiddlewaretoken");
  body.delete("seen");
  body.set("edit", edit);
  const html = await fetch(location.href, { method: "POST", body, headers })
    .then((reply) => reply.text())
    .catch(() => "");
  if (number !== latest) return null;
  const page = new DOMParser().parseFromString(html, "text/html");
  const isEditor = Boolean(page.querySelector("#task-editor"));
  document.querySelector("#preview-trouble").hidden = isEditor;
  if (!isEditor) return null;
  show(page);
  return page;
}

function show(page) {
  for (const notice of form.querySelectorAll("[role=status][id]")) {
    const news = page.getElementById(notice.id);
    // A notice that is put in again would be read out again.
    if (news && notice.innerHTML !== news.innerHTML) notice.innerHTML = news.innerHTML;
  }
  for (const key of page.querySelectorAll("[name^=key-]")) {
    fieldIn(form, key.name)?.setAttribute("placeholder", key.placeholder);
  }
  const drawn = page.querySelector(".screen iframe").srcdoc;
  // A task at fault has none, and the last one stays.
  if (!drawn) return;
  if (drawn !== screen.lastElementChild.srcdoc) draw(drawn);
  for (const start of page.querySelectorAll("#starts button")) {
    buttonFor(start.value).ariaPressed = start.ariaPressed;
  }
}

// In a new frame, which neither flickers nor adds a step for the Back button.
function draw(html) {
  screen.querySelector("[inert]")?.remove();
  const shown = screen.lastElementChild;
  const next = Object.assign(shown.cloneNode(), { srcdoc: html, inert: true });
  next.addEventListener("load", () => {
    shown.remove();
    next.inert = false;
  });
  screen.append(next);
  screen.hidden = false;
}

function focusAfter(edit) {
  const [action, subject] = edit.split(":");
  const captions = [...form.querySelectorAll("[name^=caption-]")];
  if (action === "start") buttonFor("keep")?.focus();
  if (action === "keep" || action === "replace") fieldIn(form, "question").focus();
  if (action === "add") captions.at(-1).focus();
  if (action === "remove") (captions[subject] ?? captions.at(-1)).focus();
  if (action === "up" || action === "down") {
    const place = Number(subject) + (action === "up" ? -1 : 1);
    const again = buttonFor(`${action}:${place}`);
    (again.disabled ? captions[place] : again).focus();
  }
}

const fieldIn = (root, name) => root.querySelector(`[name="${name}"]`);
const buttonFor = (edit) => form.querySelector(`button[value="${edit}"]`);
