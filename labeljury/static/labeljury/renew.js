// Keeps an open page up to date, by fetching it again and swapping the parts marked `data-renews`.
const EVERY_MS = 15_000;
const FOCUSABLE = "a, button, [tabindex]";

function swap(part, fresh) {
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  part.replaceChildren(...fresh.childNodes);
  const twins = [...part.querySelectorAll(FOCUSABLE)].filter((one) => nameOf(one) === nameOf(focused));
  if (focused) (twins[0] ?? document.querySelector("main")).focus({ preventScroll: true });
}

// Many lines have a button called Dismiss, and the focus must not move to another line's.
function nameOf(element) {
  if (!element) return null;
  return [element.ariaLabel ?? element.textContent, element.closest("li")?.querySelector("[id]")?.id].join();
}

// A form's token differs each time, and is no reason to swap.
const look = (part) => part.innerHTML.replaceAll(/name="csrfmiddlewaretoken" value="\w*"/g, "");

async function renew() {
  if (document.hidden || !getSelection().isCollapsed) return;
  const reply = await fetch(location.href, { redirect: "error" }).catch(() => null);
  const text = reply?.ok ? await reply.text().catch(() => "") : "";
  const page = new DOMParser().parseFromString(text, "text/html");
  document.querySelector("#out-of-date").hidden = text !== "";
  for (const fresh of page.querySelectorAll("[data-renews]")) {
    const part = document.querySelector(`[data-renews="${fresh.dataset.renews}"]`);
    if (part && look(part) !== look(fresh)) swap(part, fresh);
  }
}

setInterval(renew, EVERY_MS);
document.addEventListener("visibilitychange", renew);
