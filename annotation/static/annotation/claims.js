// The list of claims: which one is current, what is answered, and what is still missing.

const TOUCH = matchMedia("(hover: none)");

export class Claims {
  #rows;
  // Null once the last claim is answered, so that one key too many changes nothing.
  #current = null;
  #latest;
  #form;

  constructor(form) {
    this.#form = form;
    this.#rows = [...form.querySelectorAll(".claim")];
    form.addEventListener("focusin", ({ target }) => this.#mark(target.closest(".claim")));
    form.addEventListener("change", ({ target }) => this.#mark(target.closest(".claim")));
    form.addEventListener("click", ({ target }) => {
      if (target.matches(".claim input") && TOUCH.matches) this.#revealNext(target.closest(".claim"));
      // Selecting a claim's words, to search the speech for them, must not move the focus.
      if (target.matches(".claim, .claim-text") && getSelection().isCollapsed) {
        this.#go(target.closest(".claim"));
      }
    });
    form.querySelector("#more-text")?.addEventListener("click", ({ currentTarget: button }) => {
      form.closest(".panes").classList.toggle("more-text");
      for (const caption of button.children) caption.hidden = !caption.hidden;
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
    this.#current?.scrollIntoView({ block: "nearest" });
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

  #revealNext(row) {
    const next = row.nextElementSibling;
    if (this.unanswered.includes(next)) next.scrollIntoView({ block: "nearest" });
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
