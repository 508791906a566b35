// Who else has the open conversation open, and who is typing in it.
(() => {
  const body = document.body;
  const openId = () => Number(document.getElementById("conversation")?.dataset.id);
  const send = (type) => openId() && body.dispatchEvent(new CustomEvent("live-send", { detail: { type, id: openId() } }));
  const TYPING_MS = 4000, PRESENT_MS = 50000;

  const pages = new Map(); // Other people's pages: { name, seenAt, typedAt }.
  let customerTypedAt = 0, sentAt = 0;

  function draw() {
    const line = document.getElementById("viewers");
    if (!line) return;
    const present = [...pages.values()].filter((page) => Date.now() - page.seenAt < PRESENT_MS);
    const typing = new Set(present.filter((page) => Date.now() - page.typedAt < TYPING_MS).map((page) => page.name));
    const names = [...new Set(present.map((page) => page.name))];
    const words = names.map((name) => line.dataset[typing.has(name) ? "typing" : "viewing"].replace("{name}", () => name));
    if (Date.now() - customerTypedAt < TYPING_MS) words.unshift(line.dataset.customerTyping);
    if (line.textContent !== words.join(" ")) line.textContent = words.join(" ");
  }

  body.addEventListener("live", ({ detail: event }) => {
    if (event.id !== openId()) return;
    if (event.type === "typing" && event.author === "customer") customerTypedAt = Date.now();
    else if (event.type === "conversation") customerTypedAt = 0;
    else if (event.type !== "viewer" || event.staff === Number(body.dataset.staff)) return;
    else if (event.state === "left") pages.delete(event.page);
    else pages.set(event.page, { name: event.name, seenAt: Date.now(), typedAt: event.state === "typing" ? Date.now() : 0 });
    draw();
    setTimeout(draw, TYPING_MS);
  });

  body.addEventListener("conversation-opened", () => {
    pages.clear();
    customerTypedAt = 0;
    send("watch");
  });
  body.addEventListener("live-catch-up", () => (send("watch"), draw()));
  body.addEventListener("staff-typing", ({ detail }) => {
    if (Date.now() - sentAt < TYPING_MS / 2) return;
    sentAt = Date.now();
    send(detail);
  });
})();
