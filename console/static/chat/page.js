// The page as the server rendered it.
export const $ = (selector, within = document) => within.querySelector(selector);
export const config = JSON.parse($("#config").textContent);
export const words = $("#words").dataset;
export const language = document.documentElement.lang;

export const copy = (name) => $(`#${name}`).content.firstElementChild.cloneNode(true);
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Strings among the children become text nodes, so nothing that anyone writes is ever markup.
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

// Setting the same text again would have screen readers repeat it.
export function tell(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function complain(error) {
  if (error.name !== "AbortError") tell($("#error"), error.detail ?? words.failed);
}

// On a phone, focusing the text box would cover the answer with the keyboard.
export const refocus = () => $(matchMedia("(pointer: coarse)").matches ? "#scroller" : "#text").focus();

export function when(moment) {
  const date = new Date(moment);
  const day = date.toDateString() === new Date().toDateString() ? {} : { month: "short", day: "numeric" };
  const text = date.toLocaleString(language, { ...day, hour: "numeric", minute: "2-digit" });
  return make("time", { dateTime: moment }, text);
}
