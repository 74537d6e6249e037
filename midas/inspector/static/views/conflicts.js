// Pairs of current memories that may not both be true.

import { get } from "../api.js";
import { h } from "../dom.js";
import { region } from "../live.js";
import { deed } from "../parts/controls.js";
import { difference } from "../parts/difference.js";
import { byline, textLink } from "../parts/records.js";
import { card, emptyCard, footnote, page } from "../parts/states.js";

const SIGNALS = {
  value: "Different values",
  numeric: "Different numbers",
  negation: "One denies the other",
  nli: "They seem to contradict",
};

export function conflicts() {
  const lead = "Keep the one that is right. The other becomes history, and nothing is erased.";
  return page(
    "Conflicts",
    lead,
    region(() => get("conflicts"), draw),
  );
}

function draw({ conflicts, more }) {
  if (!conflicts.length) {
    const advice = "When two memories disagree and Midas cannot tell which is right, they appear here.";
    return emptyCard("ok", "No conflicts", advice);
  }
  return h("div.stack", conflicts.map(conflict), more && footnote("More appear as you settle these."));
}

function conflict({ signal, a, b }) {
  const pair = { a: a.id, b: b.id };
  const { before, after } = difference(a.content, b.content);
  const side = (record, text, which) =>
    h(
      "div.side",
      h("div.row-main", textLink(record, text), byline(record)),
      deed(`Keep the ${which}`, "settle", { ...pair, keep: record.id }, `Kept the ${which} one`),
    );
  const both = deed("Both are true", "settle", pair, "Kept both", { look: "small" });
  const sides = h("div.sides", side(a, before, "earlier"), side(b, after, "later"));
  return h("div", { "data-id": `${a.id} ${b.id}` }, card(SIGNALS[signal] ?? "They disagree", both, sides));
}
