// The frames that views are made of, and what they show while loading, when empty and after an error.

import { h } from "../dom.js";
import { sentence } from "../format.js";
import { icon } from "./icons.js";

export const page = (title, lead, ...content) => [
  h("div.page-head", h("h1", { tabindex: -1 }, title), lead && h("p", lead)),
  content,
];

export const card = (title, aside, ...content) => h("section.card", h("div.card-head", h("h2", title), aside), content);

export const tag = (text, tone = "plain") => h(`span.tag.${tone}`, text);

export const aside = (text) => h("span.aside", text);

export const footnote = (...content) => h("p.footnote", content);

/** Small print with dots between. What has no value is left out. */
export const details = (...parts) =>
  h(
    "span.details",
    parts.map((part) => part && h("span", part)),
  );

/** A view with nothing to show. It takes the arguments of `empty`. */
export const emptyCard = (...what) => h("div.card", empty(...what));

/** Rows of a name and a value. Those with no value are left out. */
export const facts = (rows) =>
  h(
    "dl.facts",
    rows.map(([name, value]) => value && h("div", h("dt", name), h("dd", value))),
  );

/** Midas's own messages put commands in backticks. */
export const withCode = (text) => text.split("`").map((part, i) => (i % 2 ? h("code", part) : part));

export const notice = (level, text, action) => h(`div.notice.${level}`, icon(level), h("p", withCode(text)), action);

export const skeleton = () => h("div.skeleton", { role: "img", "aria-label": "Loading" }, h("i"), h("i"), h("i"));

export const empty = (symbol, title, advice, action) =>
  h("div.empty", icon(symbol), h("p.empty-title", title), advice && h("p", withCode(advice)), action);

export function failure(error, retry) {
  const again = h("button.button", { type: "button", onclick: retry }, "Try again");
  const message = empty("warning", "This could not be shown", sentence(error.message), again);
  message.classList.add("problem");
  return h("div.card", { role: "alert" }, message);
}
