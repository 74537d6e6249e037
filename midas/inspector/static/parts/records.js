// Records in lists. Each is a link to its own view.

import { href } from "../address.js";
import { h } from "../dom.js";
import { ago, label, moment } from "../format.js";
import { icon } from "./icons.js";
import { details, tag } from "./states.js";

export const when = (seconds) => h("span", { title: moment(seconds) }, ago(seconds));

export const textLink = (record, content = record.content, params = {}) =>
  h("a.text", { href: href("record", { id: record.id, ...params }), dir: "auto" }, content);

export function provenanceOf(record) {
  if (record.provenance !== "user_confirmation") return label(record.provenance);
  return record.attested ? "Confirmed" : "Claimed confirmation";
}

export const tags = (record) => [
  tag(label(record.code_kind ?? record.kind)),
  record.pinned && tag([icon("pin"), "Pinned"], "gold"),
  record.attested && tag("Confirmed", "ok"),
  record.untrusted && tag("Untrusted", "problem"),
  record.superseded_by && tag("Replaced", "outline"),
];

export function byline(record, ...more) {
  const origin = [!record.attested && provenanceOf(record), record.actor, record.project ?? record.namespace];
  return h("div.byline", tags(record), more, details(...origin, when(record.created_at)));
}

export const row = (record, side, ...notes) =>
  h("li.row", { "data-id": record.id }, h("div.row-main", textLink(record), byline(record, notes)), side);

export const list = (records, draw = (record) => row(record)) => h("ul.rows", records.map(draw));
