// The approval queue's keys, and its protection from slips.
(() => {
  const SETTLE_MS = 500; // A card that has only just appeared or changed has not been read.
  const UNDO_MS = 2000;
  const card = () => document.getElementById("card");
  const currentEntry = () => document.getElementById(`entry-${card().dataset.request}`);
  let shownAt = performance.now();
  let stopCountdown = null;

  document.body.addEventListener("htmx:beforeSwap", (event) => {
    if (event.detail.target !== card() || !event.detail.shouldSwap) return;
    // Keep a half-written reason. It names its revision, so the server refuses it if the request has moved on.
    if (card().querySelector("dialog[open]")) return event.preventDefault();
    stopCountdown?.();
    shownAt = performance.now();
  });
  document.body.addEventListener("htmx:afterSettle", () => currentEntry()?.setAttribute("aria-current", "true"));
  const list = document.getElementById("entries");
  list.scrollTop = (currentEntry()?.offsetTop ?? 0) - list.clientHeight / 2;

  document.addEventListener("submit", (event) => {
    if (event.submitter?.id !== "approve") return;
    const wait = shownAt + SETTLE_MS - performance.now();
    if (wait <= 0) return;
    event.preventDefault();
    countDown(event.submitter);
  });

  document.addEventListener("click", ({ target }) => {
    const step = Number(target.closest("[data-step]")?.dataset.step);
    if (target.id !== "approve") stopCountdown?.();
    if (!step) return;
    const entries = [...document.querySelectorAll("#entries .entry")];
    entries[Math.max(entries.indexOf(currentEntry()) + step, 0)]?.click();
  });

  function countDown(button) {
    if (stopCountdown) return;
    const label = [...button.childNodes];
    const timer = setTimeout(() => button.click(), UNDO_MS);
    button.replaceChildren(button.dataset.undo);
    button.classList.add("counting");
    stopCountdown = () => {
      clearTimeout(timer);
      button.replaceChildren(...label);
      button.classList.remove("counting");
      stopCountdown = null;
    };
  }

  // One press of A approves after a moment in which any other key takes it back.
  document.addEventListener("keydown", (event) => {
    if (event.repeat) return;
    if (stopCountdown) {
      event.preventDefault();
      event.stopPropagation();
      return stopCountdown();
    }
    const button = document.getElementById("approve");
    const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select, dialog"));
    if (event.key === "a" && plain && button?.checkVisibility() && !button.disabled) countDown(button);
  }, { capture: true });
})();
