// A waiting page looks again by itself, and changes only when there is something new to say.
const SECONDS_BETWEEN_LOOKS = 20;

const reasonOn = (page) => page.querySelector("[data-reason]")?.dataset.reason;

async function lookAgain() {
  if (document.hidden) return;
  const reply = await fetch(location.href).catch(() => null);
  if (!reply?.ok) return; // The next look may get through.
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (reasonOn(page) !== reasonOn(document)) location.reload();
}

setInterval(lookAgain, SECONDS_BETWEEN_LOOKS * 1000);
document.addEventListener("visibilitychange", lookAgain);
