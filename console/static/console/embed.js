const { copied } = document.querySelector(".embed").dataset;
for (const button of document.querySelectorAll("[data-copies]")) {
  button.hidden = !navigator.clipboard; // Browsers offer it only over HTTPS and on loopback.
  button.onclick = async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copies).textContent);
    document.body.dispatchEvent(new CustomEvent("toast", { detail: { value: copied } }));
  };
}
