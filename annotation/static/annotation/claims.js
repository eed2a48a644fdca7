// The list of claims: which one is current, what is answered, and what is still missing.

const TOUCH = matchMedia("(hover: none)");
// Longer than a double tap, and shorter than reading a claim.
const SETTLING_MS = 700;
// With less of it in sight, in pixels, a claim has left the screen.
const LEAST_IN_SIGHT = 44;

export class Claims {
  #rows;
  // Null once the last claim is answered, so that one key too many changes nothing.
  #current = null;
  #latest;
  #form;
  #list;
  #settling;

  constructor(form) {
    this.#form = form;
    this.#list = form.querySelector(".claims");
    this.#rows = [...form.querySelectorAll(".claim")];
    form.addEventListener("focusin", ({ target }) => this.#mark(target.closest(".claim")));
    form.addEventListener("click", ({ target, isTrusted }) => {
      if (target.matches(".claim input")) {
        this.#mark(target.closest(".claim"));
        // A key's click is not trusted, and moves on by itself.
        if (isTrusted && TOUCH.matches) this.#revealNext();
      }
      // Selecting a claim's words, to search the speech for them, must not move the focus.
      if (target.matches(".claim, .claim-text") && getSelection().isCollapsed) {
        this.#go(target.closest(".claim"));
      }
    });
    form.querySelector("#more-text")?.addEventListener("click", ({ currentTarget: button }) => {
      form.closest(".panes").classList.toggle("more-text");
      for (const caption of button.children) caption.hidden = !caption.hidden;
      this.#ignoreTaps();
      this.revealCurrent();
    });
  }

  get rows() {
    return this.#rows;
  }

  // The current claim, or the one that was until the last answer.
  get latest() {
    return this.#latest ?? this.#rows[0];
  }

  get unanswered() {
    return this.#rows.filter((row) => !row.querySelector(":checked"));
  }

  get answers() {
    const answered = this.#rows.filter((row) => row.querySelector(":checked"));
    return Object.fromEntries(
      answered.map((row) => [row.dataset.key, row.querySelector(":checked").value]),
    );
  }

  show(answers) {
    for (const row of this.#rows) {
      for (const radio of row.querySelectorAll("input")) {
        radio.checked = radio.value === answers[row.dataset.key];
      }
      if (row.dataset.key in answers) row.classList.remove("unanswered");
    }
  }

  // For claims that an admin has withdrawn.
  drop(keys) {
    const gone = this.#rows.filter((row) => keys.includes(row.dataset.key));
    this.#rows = this.#rows.filter((row) => !gone.includes(row));
    for (const row of gone) row.remove();
    if (gone.includes(this.#latest)) {
      // No claim takes its place, or the key that was meant for it would answer another.
      this.#current = this.#latest = null;
    }
  }

  start({ isAmending }) {
    this.#mark(isAmending ? this.#rows[0] : this.unanswered[0]);
  }

  toggleNote() {
    const note = this.latest.querySelector(".note");
    if (!note) return;
    note.open = !note.open;
    this.latest.scrollIntoView({ block: "nearest" });
  }

  focusLatest() {
    this.#go(this.latest);
  }

  revealCurrent() {
    if (this.#current) this.#reveal(this.#current);
  }

  // Returns whether that was the last thing to do.
  answerAndMoveOn(choice) {
    const radio = this.#current?.querySelectorAll("input")[choice];
    if (!radio) return false;
    // Someone filling gaps must not land on an answer; someone revising goes row by row.
    const revising = !this.unanswered.includes(this.#current);
    radio.click();
    const next = (revising && this.#current.nextElementSibling) || this.#nextOpen();
    if (next) {
      this.#go(next);
    } else {
      this.#current.classList.remove("current");
      this.#current = null;
    }
    return !next;
  }

  move(step) {
    if (this.#current) this.#go(this.#rows[this.#rows.indexOf(this.#current) + step] ?? this.#current);
    else this.#go(this.#rows.at(step < 0 ? -1 : 0));
  }

  nextUnanswered() {
    const row = this.#nextOpen();
    if (row) this.#go(row);
  }

  pointOutUnanswered(remark) {
    const open = this.unanswered;
    for (const row of open) {
      row.classList.add("unanswered");
      row.querySelector(".claim-text").dataset.missing = remark;
    }
    this.#go(open[0]);
  }

  #nextOpen() {
    const here = this.#rows.indexOf(this.#current);
    const open = this.unanswered;
    return open.find((row) => this.#rows.indexOf(row) > here) ?? open[0];
  }

  // The answered claim stays current, and so takes the evidence, only if it stays in sight.
  #revealNext() {
    const next = this.#current.nextElementSibling;
    if (!this.unanswered.includes(next)) return;
    if (this.#list.clientHeight - next.offsetHeight < LEAST_IN_SIGHT) this.#go(next);
    else this.#reveal(next);
  }

  #reveal(row) {
    const [pane, place] = [this.#list, row].map((element) => element.getBoundingClientRect());
    const padding = parseFloat(getComputedStyle(this.#list).scrollPaddingBottom);
    if (place.top < pane.top - 1 || place.bottom > pane.bottom - padding + 1) this.#ignoreTaps();
    row.scrollIntoView({ block: "nearest" });
  }

  // The second tap of two would answer whichever claim has moved under the finger.
  #ignoreTaps() {
    if (!TOUCH.matches) return;
    this.#list.classList.add("settling");
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#list.classList.remove("settling"), SETTLING_MS);
  }

  #go(row) {
    // The group and not its first choice, which would look suggested and which Space would pick.
    row.querySelector(".choices").focus({ preventScroll: true });
    this.#mark(row);
    this.revealCurrent();
  }

  #mark(row) {
    if (!row) return;
    this.#current?.classList.remove("current");
    this.#current = this.#latest = row;
    row.classList.add("current");
    this.#form.dispatchEvent(new Event("claimchange"));
  }
}
