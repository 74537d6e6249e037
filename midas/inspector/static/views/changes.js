// What was added or revised since a date.

import { get } from "../api.js";
import { h } from "../dom.js";
import { DAY, dayOf, now, number, withInstants } from "../format.js";
import { region } from "../live.js";
import { button, dayField, filterForm, namespaceField, setField } from "../parts/controls.js";
import { undoButton } from "../parts/correcting.js";
import { beforeAndAfter, difference } from "../parts/difference.js";
import { byline, list, textLink } from "../parts/records.js";
import { aside, card, emptyCard, notice, page } from "../parts/states.js";

const PRESETS = [
  ["Today", 0],
  ["A week", 7],
  ["A month", 30],
];

const daysAgo = (days) => dayOf(now() - days * DAY);

export function changes(params) {
  params.since ||= daysAgo(7);
  const results = region(() => get("diff", withInstants(params)), draw);
  const since = dayField("Since", "since", params);
  const preset = ([text, days]) => button(text, () => setField(since.control, daysAgo(days)), { look: "quiet" });
  const form = filterForm(params, results.update, namespaceField(params), since, h("div.actions", PRESETS.map(preset)));
  return page("Changes", "What was learned, and what was revised, since a date.", form, results);
}

function draw({ added, revised, truncated }) {
  if (!added.length && !revised.length) {
    return emptyCard("changes", "Nothing has changed", "Choose an earlier date to look further back.");
  }
  return h(
    "div.stack",
    revised.length > 0 && card("Revised", aside(number(revised.length)), list(revised, revision)),
    added.length > 0 && card("Added", aside(truncated ? "The latest" : number(added.length)), list(added)),
    truncated && notice("info", "These are only the latest changes. Memories can page through all of them by date."),
  );
}

function revision({ old, new: newer }) {
  const { before, after } = difference(old.content, newer.content);
  return h(
    "li.row",
    { "data-id": old.id },
    h("div.row-main", beforeAndAfter(textLink(old, before), textLink(newer, after)), byline(newer)),
    !newer.superseded_by && undoButton(old, newer),
  );
}
