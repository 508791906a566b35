// Copying a link or token, and asking before a change that stops someone's work.
document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copies]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copies);
  getSelection().selectAllChildren(source);
  if (!navigator.clipboard) return; // Plain HTTP has none, which leaves the text selected.
  await navigator.clipboard.writeText(source.textContent);
  document.body.dispatchEvent(new CustomEvent("toast", { detail: { value: button.dataset.copied } }));
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// Reloading the page that shows a new secret would otherwise send its form again, and make another.
if (document.getElementById("secret")) history.replaceState(null, "", location.href);
