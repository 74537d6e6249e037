// Bars made of plain elements, so that they follow the theme and the width.

import { h } from "../dom.js";
import { number, plural } from "../format.js";
import { footnote } from "./states.js";

const MOST_BARS = 7;
const AXIS_LABELS = 4;

export const meter = (share) => h("span.meter", { "--share": Math.min(Math.max(share, 0), 1) });

/** Counts by name, the largest first. `link` may give a name's address. */
export function bars(counts, spell = String, link = () => null) {
  const sorted = Object.entries(counts).sort(([, one], [, other]) => other - one);
  const bar = ([name, count]) =>
    h(
      "li",
      h(link(name) ? "a" : "span", { href: link(name), title: name }, spell(name)),
      h("span.figure", number(count)),
      meter(count / sorted[0][1]),
    );
  const rest = sorted.length - MOST_BARS;
  return [h("ul.bars", sorted.slice(0, MOST_BARS).map(bar)), rest > 0 && footnote(`and ${number(rest)} more`)];
}

/** A column for each `{ name, short, count, href }`. Those that have records are links. */
export function columns(periods) {
  const top = roundedUp(Math.max(...periods.map((period) => period.count)));
  const every = Math.ceil(periods.length / AXIS_LABELS);
  function column({ name, short, count, href }, i) {
    const text = `${name}: ${plural(count, "memory", "memories")}`;
    const isLabelled = (periods.length - 2 - i) % every === 0;
    return h(
      "li",
      { "--share": count / top, "data-label": isLabelled && short },
      count > 0 && h("a", { href, title: text, "aria-label": text, "data-role": name }),
    );
  }
  const scale = h(
    "div.chart-scale",
    { "aria-hidden": "true" },
    [top, top / 2, 0].map((at) => h("span", number(at))),
  );
  return h("div.chart", scale, h("ol.chart-columns", periods.map(column)));
}

/** The next round number whose half is whole too. */
function roundedUp(most) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(most, 1)));
  return [10, 12, 16, 20, 30, 40, 60, 80, 100]
    .map((step) => (step * unit) / 10)
    .find((top) => top >= most && top % 2 === 0);
}
