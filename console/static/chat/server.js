// Calls to the desk. The secret goes in a header, never a cookie, so it works in another site's frame.
import { $, config, language, pause, tell, words } from "./page.js";

export const KEY = "handoff:session";
export const session = Object.assign(new EventTarget(), { secret: null, email: null, kept: null });
let calls = new AbortController();

export const announce = (type, detail) => session.dispatchEvent(new CustomEvent(type, { detail }));

// Some browsers forbid a frame any storage along with third-party cookies. The shop's page then keeps the secret.
export function storedSecret() {
  try {
    return localStorage.getItem(KEY) || null;
  } catch {
    return session.kept || null;
  }
}

export function keepSecret(secret) {
  session.secret = secret;
  try {
    localStorage.setItem(KEY, secret ?? "");
  } catch {
    session.kept = secret;
    announce("keep", secret);
  }
}

// Nothing that was asked for one person may arrive once another is here.
export function dropCalls() {
  calls.abort();
  calls = new AbortController();
}

export const setOnline = (online) => tell($("#offline"), online ? "" : words.offline);

export function fetchAsCustomer(url, options) {
  const headers = { Authorization: `Bearer ${session.secret ?? ""}`, "Accept-Language": language };
  return fetch(url, { headers, credentials: "omit", signal: calls.signal, ...options });
}

export async function call(method, path, body, options) {
  const { secret } = session;
  const upload = body instanceof FormData;
  const signal = AbortSignal.any([calls.signal, AbortSignal.timeout(upload ? 300000 : 35000)]);
  body = upload ? body : JSON.stringify(body);
  const response = await fetchAsCustomer(config.api + path, { method, body, signal, ...options });
  if (response.ok) return response.json();
  const { status } = response;
  const { detail } = await response.json().catch(() => (status === 413 ? { detail: words.tooLarge } : {}));
  if (status === 401) announce("lost", secret);
  throw Object.assign(new Error(detail), { status, detail });
}

// Tries until the desk answers, whether with yes or no.
export async function insist(attempt) {
  const { signal } = calls;
  for (let wait = 500; ; wait = Math.min(wait * 2, 8000)) {
    try {
      const answer = await attempt();
      setOnline(true);
      return answer;
    } catch (error) {
      if (signal.aborted || error.status <= 500) throw error;
      setOnline(false);
      await pause(wait);
      signal.throwIfAborted();
    }
  }
}
