// What a memory is linked to: its causes and effects, and the memories that name the same things.

import { h } from "../dom.js";
import { list, row } from "./records.js";
import { card, footnote, tag } from "./states.js";

const RELATIONS = { cause: "Cause", effect: "Effect" };

export function causes({ causes: steps, more_causes: isCut }) {
  const draw = ({ record, relation, depth }) => {
    const how = tag(depth > 1 ? `${RELATIONS[relation]}, ${depth} steps away` : RELATIONS[relation], "gold");
    return record ? row(record, null, how) : h("li.row", h("div.row-main", "A forgotten memory", h("div.byline", how)));
  };
  const note = isCut && footnote("Only the nearest are shown.");
  return steps.length > 0 && card("Causes and effects", null, list(steps, draw), note);
}

export function entities({ entities: named }) {
  const groups = named.map(({ name, records }) => [h("h3", { dir: "auto" }, name), list(records)]);
  return groups.length > 0 && card("Also mentioned in", null, groups);
}
