// What was believed on any day.

import { href } from "../address.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { DAY, dayOf, label, now, startOf, withInstants } from "../format.js";
import { region } from "../live.js";
import { dayField, field, filterForm, namespaceField } from "../parts/controls.js";
import { byline, list, textLink } from "../parts/records.js";
import { card, emptyCard, page } from "../parts/states.js";

export function timeTravel(params) {
  const noon = startOf(dayOf(now())) + DAY / 2; // whole days from here stay on their dates when the clocks change
  const daysFromToday = (day) => Math.round((startOf(day) + DAY / 2 - noon) / DAY);
  params.as_of ||= dayOf(noon);

  const day = dayField("As of", "as_of", params);
  const slider = h("input", { type: "range", min: 0, max: 0 });
  slider.addEventListener("input", () => (day.control.value = dayOf(noon + slider.value * DAY)));
  day.addEventListener("input", () => day.control.value && (slider.value = daysFromToday(day.control.value)));

  function draw({ by_kind: byKind, limit, earliest }) {
    slider.min = Math.min(daysFromToday(dayOf(earliest ?? noon)), 0) - 1;
    if (params.as_of && document.activeElement !== slider) slider.value = daysFromToday(params.as_of);
    const groups = Object.entries(byKind).filter(([, records]) => records.length);
    if (!groups.length) {
      const advice = "Constraints, facts, preferences and missions appear here from the day that they were stated.";
      return emptyCard("clock", "Nothing was believed on this day", advice);
    }
    const seeAll = (kind) => h("a.aside", { href: href("memories", { ...params, kind }) }, "See all");
    const group = ([kind, records]) =>
      card(`${label(kind)}s`, records.length === limit && seeAll(kind), list(records, belief));
    return h("div.stack", groups.map(group));
  }

  const belief = (record) =>
    h("li.row", h("div.row-main", textLink(record, record.content, { as_of: params.as_of }), byline(record)));

  const results = region(() => get("state", withInstants(params)), draw);
  const travel = field("From the first memory to today", slider);
  travel.classList.add("wide");
  const form = filterForm(params, results.update, namespaceField(params), day, travel);
  return page("Time travel", "What your agents believed at the end of any day.", form, results);
}
