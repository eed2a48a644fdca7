// What a key means, on any layout and wherever the focus is.

// Arabic and Persian keyboards have digits and a question mark of their own.
const IN_LATIN = new Map([["؟", "?"]]);
for (const digits of ["٠١٢٣٤٥٦٧٨٩", "۰۱۲۳۴۵۶۷۸۹"]) [...digits].forEach((digit, value) => IN_LATIN.set(digit, `${value}`));

// A shortcut is what was typed: on Czech and Swiss keyboards "+" shares its key with "1".
// A key that types none goes by its place, as on a Cyrillic layout or the French row of digits.
export function keyOf(event) {
  const typed = IN_LATIN.get(event.key) ?? event.key.toLowerCase();
  if (/^[a-z0-9+=?-]$/.test(typed) || event.getModifierState("AltGraph")) return typed;
  if (event.code.startsWith("Digit") && !event.shiftKey) return event.code.at(-1);
  // A Latin layout has every letter somewhere, and Dvorak has its comma and stop among them.
  const isLatin = /[\p{Script=Latin},.]/u.test(typed);
  return event.code.startsWith("Key") && !isLatin ? event.code.at(-1).toLowerCase() : typed;
}

let lastKey = null;
let tabbedTo = null;
addEventListener("keydown", ({ key }) => (lastKey = key), true);
addEventListener("pointerdown", () => (lastKey = tabbedTo = null), true);
addEventListener("focusin", ({ target }) => {
  // A dialog gives the focus back to where it was.
  if (target !== tabbedTo && !target.closest("dialog")) tabbedTo = lastKey === "Tab" ? target : null;
});

// Someone who tabs to a control means to work it. A click or the last answer only leaves the focus there.
export function isTabbedTo(control) {
  return control === tabbedTo;
}
