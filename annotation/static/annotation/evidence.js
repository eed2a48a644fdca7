// Evidence: the sentences of the speech that support the current claim, by pointer or by keys.

import { keyOf } from "./keys.js";
import { forCount, withNumbers, words } from "./words.js";

const STEPS = { arrowdown: 1, j: 1, arrowup: -1, k: -1 };
const SIDEWAYS = { arrowright: 1, arrowleft: -1 };

export class Evidence {
  #text;
  #claims;
  #autosave;
  #withoutEvidence;
  // A sentence that runs across lines or paragraphs has a piece in each.
  #pieces;

  constructor({ form, text, claims, autosave, withoutEvidence }) {
    this.#text = text;
    this.#claims = claims;
    this.#autosave = autosave;
    this.#withoutEvidence = withoutEvidence;
    this.#pieces = [...text.querySelectorAll("[data-sentence]")];
    form.addEventListener("claimchange", () => this.show());
    text.addEventListener("click", ({ target }) => {
      const piece = target.closest("[data-sentence]");
      // Selecting words must not mark their sentence.
      if (piece && getSelection().isCollapsed) this.#toggle(piece);
    });
    text.addEventListener("keydown", (event) => this.#onKey(event));
    text.addEventListener("focusout", ({ target }) => target !== text && leave(target));
    document.querySelector("#mark-evidence").addEventListener("click", () => this.toggleKeys());
    document.querySelector("#evidence").hidden = false;
  }

  // Marks outlive a slip to the label that takes none, but are not submitted with it.
  get inForce() {
    const { evidence, answers } = this.#autosave;
    const keys = this.#claims.rows.map((row) => row.dataset.key).filter((key) => answers[key] !== this.#withoutEvidence);
    return Object.fromEntries(Object.entries(evidence).filter(([key]) => keys.includes(key)));
  }

  show() {
    const evidence = this.inForce;
    const marked = evidence[this.#key] ?? [];
    for (const piece of this.#pieces) {
      const isMarked = marked.includes(Number(piece.dataset.sentence));
      piece.classList.toggle("marked", isMarked);
      if (piece.hasAttribute("role")) piece.setAttribute("aria-checked", isMarked);
    }
    for (const row of this.#claims.rows) {
      const count = evidence[row.dataset.key]?.length;
      const { dataset } = row.querySelector(".claim-text");
      if (count) dataset.evidence = forCount(words.marked, count);
      else delete dataset.evidence;
    }
    this.#text.classList.toggle("can-mark", this.#canMark);
    const claim = document.createElement("bdi");
    claim.textContent = this.#claims.latest.querySelector(".claim-text").textContent;
    document.querySelector("#evidence-hint").replaceChildren(this.#hint, claim);
  }

  toggleKeys() {
    if (this.#hasFocus) return this.#claims.focusLatest();
    const { top, bottom } = this.#text.getBoundingClientRect();
    const spoken = this.#text.querySelector("[aria-current] [data-sentence]");
    const place = spoken?.getBoundingClientRect();
    if (spoken && place.bottom > top && place.top < bottom) return this.#focus(spoken);
    const first =
      this.#text.querySelector(".marked") ??
      this.#pieces.find((piece) => piece.getBoundingClientRect().top >= top);
    this.#focus(first ?? this.#pieces.at(-1));
  }

  get #key() {
    return this.#claims.latest.dataset.key;
  }

  get #canMark() {
    return this.#autosave.answers[this.#key] !== this.#withoutEvidence;
  }

  get #hasFocus() {
    return this.#pieces.includes(document.activeElement);
  }

  get #hint() {
    const invitation = this.#hasFocus ? words.evidenceKeys : words.evidenceHint;
    const number = this.#claims.rows.indexOf(this.#claims.latest) + 1;
    return withNumbers(this.#canMark ? invitation : words.noEvidence, { number });
  }

  #toggle(piece) {
    if (!this.#canMark) return;
    this.#autosave.mark(this.#key, piece.dataset.sentence, !piece.classList.contains("marked"));
    this.show();
  }

  #onKey(event) {
    const [key, target] = [keyOf(event), event.target];
    if (!this.#hasFocus || event.ctrlKey || event.metaKey || event.altKey) return;
    // Sideways, the next sentence is the way that the text runs, whichever way the page does.
    const step = STEPS[key] ?? SIDEWAYS[key] * (target.matches(":dir(rtl)") ? -1 : 1);
    if (step) this.#focus(this.#piecesOf(Number(target.dataset.sentence) + step)[0] ?? target);
    else if (key === " " || key === "enter") this.#toggle(target);
    else if (key === "escape") this.#claims.focusLatest();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  #piecesOf(sentence) {
    return this.#pieces.filter((piece) => Number(piece.dataset.sentence) === sentence);
  }

  // Only the sentence in focus is a checkbox, so that a screen reader reads the rest as prose.
  #focus(piece) {
    const whole = this.#piecesOf(Number(piece.dataset.sentence));
    for (const other of this.#pieces) other.classList.toggle("in-focus", whole.includes(other));
    piece.tabIndex = -1;
    piece.setAttribute("aria-label", whole.map((part) => part.textContent).join(" "));
    piece.setAttribute("role", "checkbox");
    piece.setAttribute("aria-checked", piece.classList.contains("marked"));
    piece.focus({ preventScroll: true });
    piece.scrollIntoView({ block: "nearest" });
    this.show();
  }
}

function leave(piece) {
  for (const name of ["tabindex", "role", "aria-checked", "aria-label"]) piece.removeAttribute(name);
}
