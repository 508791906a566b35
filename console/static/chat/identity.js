// Who is chatting. The session announces "change" with their conversations, and "leave" before another person comes.
import { $, complain, copy, tell, words } from "./page.js";
import { KEY, announce, call, dropCalls, insist, keepSecret, session, storedSecret } from "./server.js";

const NOBODY = { email: null, conversations: [] };
let changing = Promise.resolve();
let begin, identified;
const begun = new Promise((resolve) => (begin = resolve));

// One change at a time. Signing in revokes the earlier secret, and news of that may beat the new one.
function change(work) {
  const done = changing.then(work);
  changing = done.catch(() => {});
  return done;
}

export const settled = () => begun.then(() => changing);

function become(who) {
  if (who.secret) keepSecret(who.secret);
  if (session.email && session.email !== who.email) leave();
  session.email = who.email;
  announce("change", who.conversations);
}

function leave() {
  dropCalls();
  announce("leave");
  session.email = null;
}

async function whoIsStored() {
  session.secret = storedSecret();
  if (!session.secret) return NOBODY;
  return insist(() => call("GET", "/session")).catch((error) => {
    if (error.status === 401) session.secret = null;
    else complain(error);
    return NOBODY;
  });
}

function revoke() {
  leave();
  if (session.secret) call("DELETE", "/session", undefined, { keepalive: true, signal: null }).catch(() => {});
  keepSecret(null);
  return NOBODY;
}

export const signOut = () => change(() => become(revoke()));

// The shop's page speaks for who is signed in there, so without a token its last customer has gone. A link from
// anywhere else may be a stranger's, who must not be handed what a visitor has written.
export function identify(token, fromShop) {
  identified = true;
  begin();
  return change(async () => {
    let who = await whoIsStored();
    if (token ? !fromShop && !who.email : fromShop && who.vouched) who = revoke();
    try {
      if (token) who = await insist(() => call("POST", "/session/token", { value: token }));
    } catch (error) {
      if (who.email) who = revoke();
      complain(error);
    }
    become(who);
  });
}

export function admitVisitor() {
  return change(async () => session.secret || keepSecret((await call("POST", "/session")).secret));
}

// Another tab has signed in or out.
export function followOtherTab() {
  if (!identified) return;
  change(async () => {
    if (storedSecret() === session.secret) return;
    if (session.secret) leave();
    become(await whoIsStored());
  });
}
addEventListener("storage", ({ key }) => key === KEY && followOtherTab());

session.addEventListener("lost", ({ detail: secret }) =>
  change(() => {
    if (!secret || secret !== session.secret) return;
    session.secret = null;
    leave();
    become(NOBODY);
    tell($("#error"), words.signedOut);
  }),
);

export function signInForm() {
  const form = copy("sign-in-form");
  const { email, code, ask, enter } = form;

  async function askForCode() {
    if (!email.reportValidity()) return;
    await admitVisitor();
    await call("POST", "/session/email", { value: email.value });
    $(".note", form).textContent = words.codeSent.replace("{email}", () => email.value);
    code.parentElement.hidden = code.disabled = enter.hidden = enter.disabled = false;
    Object.assign(ask, { className: "quiet", textContent: ask.dataset.again });
    code.value = "";
    code.focus();
  }
  const enterCode = () => change(async () => become(await call("POST", "/session/code", { value: code.value })));

  // Enter presses a form's first button, which is hidden until a code has been sent.
  form.onkeydown = (event) => {
    if (event.target !== email || event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit(ask);
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    $(".fault", form).textContent = "";
    await (event.submitter === ask ? askForCode() : enterCode()).catch((error) => {
      $(".fault", form).textContent = error.detail ?? words.failed;
    });
    form.ariaBusy = null;
  };
  return form;
}
