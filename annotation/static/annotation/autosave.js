// Keeps the server's draft up to date, one request at a time.
//
// The server takes a save only if it builds on its latest revision, and otherwise sends back its
// own draft. Changes that it has not acknowledged wait in localStorage and are laid over that.
// A sentence marked as evidence is an entry of its own, `key:number`, so it merges as an answer does.
// An amendment has no draft, and so no `url`: its changes wait on the device until they are submitted.

import { isSignedOut, send } from "./api.js";
import { recall, remember } from "./storage.js";

const DEBOUNCE_MS = 250;
const LONGEST_RETRY_MS = 15_000;
// Long enough for someone to have answered the same claim in another tab or on another device.
const STUCK_AFTER_MS = 3000;

export class Autosave {
  // Claim key -> { values: what the claim was and has been here, newest last; at: when it changed }.
  #pending;
  #saved;
  #revision;
  #options;
  #timer;
  #busy = false;
  #stopped = false;
  #failures = 0;

  constructor(options) {
    this.#options = options;
    this.#pending = recall(options.name) ?? {};
    this.#adopt(options);
  }

  get answers() {
    return Object.fromEntries(this.#entries.filter(([key]) => !key.includes(":")));
  }

  // Claim key -> the numbers of its sentences.
  get evidence() {
    const evidence = {};
    for (const [entry, isMarked] of this.#entries) {
      const [key, number] = entry.split(":");
      if (number && isMarked) (evidence[key] ??= []).push(Number(number));
    }
    return evidence;
  }

  get #entries() {
    const changes = Object.entries(this.#pending).map(([key, { values }]) => [key, values.at(-1)]);
    return Object.entries({ ...this.#saved, ...Object.fromEntries(changes) });
  }

  get hasUnsaved() {
    return Object.keys(this.#pending).length > 0;
  }

  change(key, label) {
    const values = this.#pending[key]?.values ?? [this.#saved[key] ?? null];
    this.#setPending(key, { values: [...values, label], at: Date.now() });
    if (!this.#options.url) return this.#options.onStatus("unsaved");
    if (this.#failures === 0) this.#options.onStatus("saving");
    this.#schedule(DEBOUNCE_MS);
  }

  mark(key, sentence, isMarked) {
    this.change(`${key}:${sentence}`, isMarked || null);
  }

  // Also extends the lease, and brings in whatever was saved from another tab or device.
  async save() {
    if (this.#busy || this.#stopped || !this.#options.url) return;
    clearTimeout(this.#timer);
    this.#busy = true;
    const sent = { ...this.#pending };
    const { status, body } = await send("PUT", this.#options.url, {
      answers: this.answers,
      evidence: this.evidence,
      revision: this.#revision + 1,
      ...this.#options.activity(),
    });
    this.#busy = false;
    if (this.#stopped) return;
    if (status === 200) this.#acknowledge(sent, body);
    else if (status === 409) this.#options.onFinished();
    else if (status === 404) this.#retry("closed");
    else this.#retry(isSignedOut(status) ? "signedOut" : "offline");
  }

  stop() {
    this.#stopped = true;
    clearTimeout(this.#timer);
    remember(this.#options.name, null);
  }

  #acknowledge(sent, reply) {
    this.#failures = 0;
    for (const [key, change] of Object.entries(sent)) {
      if (reply.accepted && this.#pending[key] === change) this.#setPending(key, null);
    }
    this.#adopt(reply);
    this.#options.onSaved(reply);
    if (this.#stopped) return;
    if (this.hasUnsaved) this.#schedule(0);
    else this.#options.onStatus("saved");
  }

  #adopt({ answers, evidence, revision }) {
    this.#saved = { ...answers };
    for (const [key, sentences] of Object.entries(evidence)) {
      for (const sentence of sentences) this.#saved[`${key}:${sentence}`] = true;
    }
    this.#revision = revision;
    for (const [key, { values, at }] of Object.entries(this.#pending)) {
      const answeredElsewhere = !values.includes(this.#saved[key] ?? null);
      if (answeredElsewhere && Date.now() - at > STUCK_AFTER_MS) this.#setPending(key, null);
    }
  }

  #retry(trouble) {
    this.#options.onStatus(trouble);
    this.#schedule(Math.min(500 * 2 ** this.#failures++, LONGEST_RETRY_MS));
  }

  #schedule(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), milliseconds);
  }

  // One claim at a time, because another tab may have changes waiting under the same name.
  #setPending(key, change) {
    const stored = recall(this.#options.name) ?? {};
    for (const changes of [this.#pending, stored]) {
      if (change) changes[key] = change;
      else delete changes[key];
    }
    remember(this.#options.name, Object.keys(stored).length > 0 ? stored : null);
  }
}
