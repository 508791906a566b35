// What the customer has sent and the desk has yet to confirm. It goes in order, and again under the same id.
import { $, complain, make, tell, words } from "./page.js";
import { call, insist } from "./server.js";

const UNSENT = "handoff:unsent";
let queue = Promise.resolve();
let people = 0;

export function dropOutbox() {
  people++;
}

// Words that have not gone yet outlast a reload, or a move to the shop's next page, where the browser gives us storage.
export function keepUnsent(unsent) {
  try {
    sessionStorage.setItem(UNSENT, JSON.stringify(unsent));
  } catch {}
}

export function takeUnsent() {
  try {
    const unsent = JSON.parse(sessionStorage.getItem(UNSENT));
    sessionStorage.removeItem(UNSENT);
    return unsent;
  } catch {
    return null;
  }
}

export function inTurn(work) {
  const person = people;
  const done = queue.then(() => person === people && insist(work));
  queue = done.catch(() => {});
  return done;
}

// `content` is {text}, {choice, answers} or {file}, and `label` is how it reads.
export function send(conversation, content, label, client_id = crypto.getRandomValues(new Uint32Array(4)).join("-")) {
  const state = make("p", { className: "meta" });
  const element = make("div", { className: "message customer" }, make("p", { className: "bubble" }, label), state);
  let body = { client_id, ...content };
  if (content.file) {
    body = new FormData();
    body.set("client_id", client_id);
    body.set("file", content.file);
  }

  async function attempt() {
    tell($("#error"), "");
    state.replaceChildren(words.sending);
    conversation.hold(client_id, element, content);
    try {
      await inTurn(async () => {
        const path = await conversation.begin();
        const message = await call("POST", `${path}/${content.file ? "attachments" : "messages"}`, body);
        conversation.line?.take(message);
      });
    } catch (error) {
      if (conversation.closed) return;
      complain(error);
      // Only what was typed would be lost; buttons and files can be picked again.
      conversation.release(client_id, Boolean(content.text));
      state.replaceChildren(words.notSent, make("button", { className: "quiet", onclick: attempt }, words.retry));
    }
  }
  attempt();
}
