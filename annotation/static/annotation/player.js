// Adds jumps and a remembered speed to the browser's own audio controls.

import { recall, remember } from "./storage.js";

// After a dropped connection the element stays broken until it is loaded again. It ends up paused.
export function reload(audio, url = audio.getAttribute("src")) {
  const place = audio.currentTime;
  audio.preload = "metadata";
  audio.src = url;
  audio.load();
  audio.currentTime = place;
}

export class Player {
  #audio;
  #speed = document.querySelector("#speed");

  constructor(audio) {
    this.#audio = audio;
    for (const button of document.querySelectorAll("[data-seek]")) {
      button.addEventListener("click", () => this.seek(Number(button.dataset.seek)));
    }
    this.#speed.addEventListener("change", () => this.#applySpeed());
    this.#speed.value = recall("speed") ?? "1";
    this.#applySpeed();
    // Once clicked, Chromium's controls keep every key to themselves, the answers among them.
    audio.addEventListener("focusin", () => audio.matches(":hover:not(:focus-visible)") && audio.blur());
  }

  toggle() {
    if (this.#audio.error) reload(this.#audio);
    if (this.#audio.paused) this.#audio.play().catch(() => {});
    else this.#audio.pause();
  }

  seek(seconds) {
    this.#audio.currentTime = Math.max(0, this.#audio.currentTime + seconds);
  }

  changeSpeed(step) {
    const option = this.#speed.options[this.#speed.selectedIndex + step];
    if (!option) return;
    option.selected = true;
    this.#applySpeed();
  }

  #applySpeed() {
    const speed = this.#speed.value || "1";
    this.#audio.defaultPlaybackRate = this.#audio.playbackRate = Number(speed);
    remember("speed", speed);
  }
}
