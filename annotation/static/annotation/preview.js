// An admin's look at a unit: the desk and its keys, with nothing to save or submit.

import { Claims } from "./claims.js";
import { bindDialogs } from "./dialogs.js";
import { Player } from "./player.js";
import { bindShortcuts } from "./shortcuts.js";

const audio = document.querySelector("#audio");
const form = document.querySelector("#sheet");
const claims = new Claims(form);
form.addEventListener("submit", (event) => event.preventDefault());
bindDialogs();
bindShortcuts({ claims, player: audio && new Player(audio) });
claims.start({ isAmending: false });
