const chat = document.getElementById("chat");
const staff = document.getElementById("staff");

for (const button of document.querySelectorAll(".tries button")) {
  button.onclick = () => chat.contentWindow.postMessage({ type: "handoff:say", text: button.textContent }, location.origin);
}

// Open a request or a ticket as it arrives, so that a newcomer sees theirs among those that were already waiting.
staff.addEventListener("load", () => {
  staff.contentDocument.body.addEventListener("live", ({ detail }) => {
    const pages = { approval: `${staff.src}${detail.approval}/`, handoff: staff.dataset.inbox + detail.conversation };
    if (detail.type === "alert" && pages[detail.kind]) staff.contentWindow.location = pages[detail.kind];
  });
});
