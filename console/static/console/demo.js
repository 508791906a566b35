const chat = document.getElementById("chat");
const staff = document.getElementById("staff");

for (const button of document.querySelectorAll(".tries button")) {
  button.onclick = () => chat.contentWindow.postMessage({ type: "handoff:say", text: button.textContent }, location.origin);
}

// Open a request as it arrives, so that a newcomer sees theirs among those that were already waiting.
staff.addEventListener("load", () => {
  staff.contentDocument.body.addEventListener("live", ({ detail }) => {
    if (detail.type === "alert" && detail.kind === "approval") staff.contentWindow.location = `${staff.src}${detail.approval}/`;
  });
});
