// The annotation page: joins the claims, the autosave, the player and the keyboard.

import { Activity } from "./activity.js";
import { csrfToken, isSignedOut, send } from "./api.js";
import { Autosave } from "./autosave.js";
import { Claims } from "./claims.js";
import { bindDialogs, bindProblemForm } from "./dialogs.js";
import { Evidence } from "./evidence.js";
import { keepPlace } from "./place.js";
import { Player } from "./player.js";
import { bindShortcuts } from "./shortcuts.js";

const STATUS = {
  saving: "Saving…",
  saved: "Saved",
  offline: "Offline: kept on this device",
  signedOut: "Signed out: reload to sign in",
};

const $ = (selector) => document.querySelector(selector);
const start = JSON.parse($("#start").textContent);
const form = $("#sheet");
const audio = $("#audio");
// A sentence-level unit has no speech, and its text is in the list.
const text = $("#speech-text") ?? $(".claims");
const claims = new Claims(form);
const activity = new Activity(start.activity, { id: form.dataset.id, audio, text });
let submitting = false;

const autosave = new Autosave({
  name: `draft:${form.dataset.id}`,
  url: form.dataset.draftUrl,
  answers: start.answers,
  evidence: start.evidence,
  revision: start.revision,
  activity: () => activity.totals,
  onStatus(status) {
    const line = $("#save-status");
    // Writing the same words again would have a screen reader repeat them at every heartbeat.
    if (line.textContent !== STATUS[status]) line.textContent = STATUS[status];
    line.classList.toggle("trouble", status === "offline" || status === "signedOut");
  },
  onSaved(reply) {
    $("#slot-lost").hidden = reply.holds_slot;
    render();
  },
  onFinished() {
    // While submitting, this is only our own submission overtaking an autosave.
    if (!submitting) leaveFinishedUnit();
  },
});

const evidence = $("#evidence") && new Evidence({ form, text, claims, autosave });

function render() {
  claims.show(autosave.answers);
  evidence?.show();
  const answered = claims.total - claims.unanswered.length;
  $("#tally").value = answered;
  $("#answered").textContent = answered;
}

function complain(text) {
  $("#sheet-alert").textContent = text;
  $("#sheet-alert").hidden = !text;
}

function complainOfUnanswered() {
  const count = form.querySelectorAll(".unanswered").length;
  const need = count === 1 ? "claim still needs" : "claims still need";
  complain(count ? `${count} ${need} an answer.` : "");
}

function leaveFinishedUnit() {
  autosave.stop();
  location.replace(location.pathname);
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
    evidence: evidence?.ofMentionedClaims,
    ...activity.totals,
  });
  if (status === 200) {
    autosave.stop();
    form.csrfmiddlewaretoken.value = csrfToken();
    const choice = { type: "hidden", name: "then", value: then };
    form.append(Object.assign(document.createElement("input"), choice));
    form.submit();
    return;
  }
  setSubmitting(false);
  if (status === 409) leaveFinishedUnit();
  else if (isSignedOut(status)) complain("You are signed out. Reload and sign in: your answers are kept.");
  else complain(body.detail ?? "The server cannot be reached. Your answers are kept: submit again in a moment.");
}

form.addEventListener("change", ({ target }) => {
  autosave.change(target.closest(".claim").dataset.key, target.value);
  render();
  complainOfUnanswered();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (claims.unanswered.length > 0) {
    claims.pointOutUnanswered();
    complainOfUnanswered();
    // The complaint takes its room from the list.
    claims.revealCurrent();
  } else if (!submitting) {
    submit(event.submitter?.value ?? "next");
  }
});

$("#more-text")?.addEventListener("click", ({ currentTarget: button }) => {
  const moreText = $(".panes").classList.toggle("more-text");
  button.textContent = moreText ? "Less text" : "More text";
  claims.revealCurrent();
});

addEventListener("online", () => autosave.save());
addEventListener("pagehide", () => autosave.save());
// The Back button may revive a page whose unit has been submitted since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
document.addEventListener("visibilitychange", () => autosave.save());
// An idle tab lets its lease run out, so that the unit goes to someone who is there.
const heartbeatSeconds = Math.min(30, start.leaseSeconds / 3);
setInterval(() => activity.isActive && autosave.save(), heartbeatSeconds * 1000);

bindDialogs();
bindProblemForm();
keepPlace({ id: form.dataset.id, text, audio });
bindShortcuts({ claims, evidence, player: audio && new Player(audio), submit: $("#submit-unit") });
render();
claims.start();
if (autosave.hasUnsaved) autosave.save();
