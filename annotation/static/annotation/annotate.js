// The annotation page: joins the claims, the autosave, the player and the keyboard.

import { Activity } from "./activity.js";
import { countDown, showChanges } from "./amending.js";
import { csrfToken, isSignedOut, send } from "./api.js";
import { Autosave } from "./autosave.js";
import { Claims } from "./claims.js";
import { bindDialogs, bindProblemForm } from "./dialogs.js";
import { Evidence } from "./evidence.js";
import { keepPlace } from "./place.js";
import { Player } from "./player.js";
import { bindShortcuts } from "./shortcuts.js";
import { forCount, withNumbers, words } from "./words.js";

const $ = (selector) => document.querySelector(selector);
const start = JSON.parse($("#start").textContent);
const form = $("#sheet");
const audio = $("#audio");
// A sentence-level unit has no speech, and its text is in the list.
const text = $("#speech-text") ?? $(".claims");
const claims = new Claims(form);
const isAmending = "submitted" in start;
const activity = isAmending ? null : new Activity(start.activity, { id: form.dataset.id, audio, text });
let submitting = false;
let dropped = start.omitted ?? [];

const autosave = new Autosave({
  name: `draft:${form.dataset.id}`,
  url: form.dataset.draftUrl,
  answers: start.answers,
  evidence: start.evidence,
  revision: start.revision,
  activity: () => activity.totals,
  onStatus(status) {
    const line = $("#save-status");
    say(line, words.status[status]);
    line.classList.toggle("trouble", ["offline", "signedOut", "closed"].includes(status));
    if (status === "saved" && $("#sheet-alert").textContent === words.unreachable) complain("");
  },
  onSaved(reply) {
    if (reply.is_withdrawn) return showWithdrawn(reply.notice);
    const omitted = reply.omitted ?? [];
    // A claim that was restored is no longer on this page.
    if (dropped.some((key) => !omitted.includes(key))) return location.replace(location.pathname);
    claims.drop((dropped = omitted));
    $("#notice").hidden = !reply.notice;
    say($("#notice"), reply.notice ?? "");
    $("#slot-lost").hidden = reply.holds_slot;
    render();
    if (omitted.length > 0) complainOfUnanswered();
  },
  onFinished() {
    // While submitting, this is only our own submission overtaking an autosave.
    if (!submitting) leaveFinishedUnit();
  },
});

const evidence = $("#evidence") && new Evidence({ form, text, claims, autosave, withoutEvidence: start.withoutEvidence });

// Writing the same words again would have a screen reader repeat them at every heartbeat.
function say(element, sentence) {
  if (element.textContent !== sentence) element.textContent = sentence;
}

function render() {
  claims.show(autosave.answers);
  evidence?.show();
  const max = claims.rows.length;
  const value = max - claims.unanswered.length;
  Object.assign($("#tally"), { max, value });
  const numbers = { done: value, total: max };
  $("#tally-text .tight-only").textContent = withNumbers(words.tally, numbers);
  $("#tally-text .roomy-only").textContent = withNumbers(words.tallyInFull, numbers);
  if (isAmending) showChanges(claims, start.submitted);
}

function complain(text) {
  say($("#sheet-alert"), text);
  $("#sheet-alert").hidden = !text;
}

function complainOfUnanswered() {
  const count = form.querySelectorAll(".unanswered").length;
  complain(count ? forCount(words.unanswered, count) : "");
}

function showWithdrawn(notice) {
  autosave.stop();
  audio?.pause();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const page = $("#withdrawn").content;
  page.querySelector("p").textContent = notice;
  page.querySelector("[name=csrfmiddlewaretoken]").value = csrfToken();
  $("main").replaceWith(page);
  $(".tools").hidden = $("#save-status").hidden = true;
  $("h1").focus();
}

function post(fields) {
  autosave.stop();
  form.csrfmiddlewaretoken.value = csrfToken();
  for (const [name, value] of fields) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  form.submit();
}

// The server compares this page's answers with any that were submitted, and offers to amend.
function leaveFinishedUnit() {
  const marks = Object.entries(evidence?.inForce ?? {});
  const fields = marks.flatMap(([key, sentences]) => sentences.map((n) => [`evidence-${key}`, n]));
  post([["is_overtaken", ""], ...fields]);
}

function setSubmitting(state) {
  submitting = state;
  for (const button of form.querySelectorAll("[name=then]")) button.ariaDisabled = String(state);
}

// The answers go through the API first, so that a dropped connection leaves this page standing.
// Posting the form then repeats the submission, which changes nothing, and leads on.
async function submit(then) {
  setSubmitting(true);
  const { status, body } = await send("POST", form.dataset.submitUrl, {
    answers: claims.answers,
    evidence: evidence?.inForce,
    ...activity?.totals,
  });
  if (status === 200) return post([["then", then]]);
  setSubmitting(false);
  if (status === 409 && !isAmending) leaveFinishedUnit();
  else if (body.missing?.length > 0) location.replace(location.pathname);
  else if (isSignedOut(status)) complain(words.signedOut);
  else complain(status === 404 ? words.closed : (body.detail ?? words.unreachable));
}

form.addEventListener("change", ({ target }) => {
  autosave.change(target.closest(".claim").dataset.key, target.value);
  render();
  complainOfUnanswered();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (claims.unanswered.length > 0) {
    claims.pointOutUnanswered(words.needsAnswer);
    complainOfUnanswered();
    // The complaint takes its room from the list.
    claims.revealCurrent();
  } else if (!submitting) {
    submit(event.submitter?.value ?? "next");
  }
});

addEventListener("online", () => autosave.save());
addEventListener("pagehide", () => autosave.save());
// The Back button may revive a page whose unit has been submitted since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
document.addEventListener("visibilitychange", () => autosave.save());

if (isAmending) {
  $("#cancel").addEventListener("click", () => autosave.stop());
  countDown(start.secondsLeft);
} else {
  // An idle tab lets its lease run out, so that the unit goes to someone who is there.
  const heartbeatSeconds = Math.min(30, start.leaseSeconds / 3);
  setInterval(() => activity.isActive && autosave.save(), heartbeatSeconds * 1000);
  bindProblemForm();
  keepPlace({ id: form.dataset.id, text, audio });
}
bindDialogs();
bindShortcuts({ claims, evidence, player: audio && new Player(audio), submit: $("#submit-unit") });
render();
claims.start({ isAmending });
claims.revealCurrent();
if (autosave.hasUnsaved) autosave.save();
