// Keeps a line in view, until the reader scrolls for themselves.

// A smooth scroll has ended when no event of it has come for this long.
const SETTLED_MS = 250;

export class Following {
  #text;
  #button;
  #line = null;
  #isOn = true;
  #ownScroll = null;

  constructor(text, button) {
    this.#text = text;
    this.#button = button;
    button.addEventListener("click", () => this.resume());
    text.addEventListener("scroll", () => (this.#ownScroll ? this.#expectScroll() : this.stop()));
    // These also come in the middle of a scroll of our own.
    for (const type of ["wheel", "touchmove"]) {
      text.addEventListener(type, () => text.scrollHeight > text.clientHeight && this.stop(), { passive: true });
    }
  }

  show(line) {
    this.#line = line;
    this.#button.hidden = this.#isOn || !line;
    if (!this.#isOn || !line || this.#isInUse) return;
    const [pane, place] = [this.#text, line].map((element) => element.getBoundingClientRect());
    const margin = pane.height / 4;
    if (place.top >= pane.top && place.bottom <= pane.bottom - margin) return;
    const room = Math.max(0, Math.min(margin, pane.height - place.height));
    const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "instant" : "smooth";
    this.#expectScroll();
    this.#text.scrollBy({ top: place.top - pane.top - room, behavior });
  }

  resume(line = this.#line) {
    this.#isOn = true;
    this.#expectScroll();
    this.show(line);
  }

  // Words must not move away from someone who is picking or selecting them.
  get #isInUse() {
    const selection = getSelection();
    const isSelecting = !selection.isCollapsed && this.#text.contains(selection.anchorNode);
    return isSelecting || document.activeElement.matches("[data-sentence]");
  }

  #expectScroll() {
    clearTimeout(this.#ownScroll);
    this.#ownScroll = setTimeout(() => (this.#ownScroll = null), SETTLED_MS);
  }

  stop() {
    this.#isOn = false;
    this.show(this.#line);
  }
}
