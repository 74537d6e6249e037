// One memory: its exact text, where it came from, its history, and what a person can do to it.

import { href } from "../address.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { moment } from "../format.js";
import { region } from "../live.js";
import { button, deed } from "../parts/controls.js";
import { correct } from "../parts/correcting.js";
import { forget } from "../parts/forgetting.js";
import { causes, entities } from "../parts/links.js";
import { provenanceOf, tags } from "../parts/records.js";
import { card, emptyCard, facts, notice, page } from "../parts/states.js";
import { timeline } from "../parts/timeline.js";

const HEADLINE = 240; // characters; a longer text is set for reading

export function record(params) {
  const load = () =>
    get("record", { id: params.id }).catch((error) => (error.status === 404 ? null : Promise.reject(error)));
  const main = (found) => h("div.stack", text(found), timeline(found, params), causes(found), entities(found));
  const draw = (found) => (found ? h("div.with-side", main(found), about(found)) : gone());
  return page("Memory", "", region(load, draw));
}

function gone() {
  const browse = h("a.button", { href: href("memories") }, "Browse memories");
  return emptyCard("bin", "This memory is gone", "It was forgotten, or the link is wrong.", browse);
}

function text(found) {
  const { record } = found;
  const { id, pinned } = record;
  const pinning = [pinned ? "Unpin" : "Pin", "pin", { id, pinned: !pinned }, pinned ? "Unpinned" : "Pinned"];
  const successor = h("a", { href: href("record", { id: record.superseded_by }) }, "See what replaced it");
  return h(
    "div.card.sheet",
    h("div.byline", tags(record)),
    h(record.content.length > HEADLINE ? "p.exact.long" : "p.exact", { dir: "auto", tabindex: 0 }, record.content),
    record.superseded_by && notice("info", `This stopped being current on ${moment(record.superseded_at)}.`, successor),
    record.untrusted && notice("warning", "This came from a page, a file or a tool, so it approves nothing."),
    h(
      "div.actions",
      !record.superseded_by && [
        button("Correct", () => correct(record), { look: "primary", symbol: "pen" }),
        !record.untrusted && record.kind !== "mission" && deed(...pinning, { symbol: "pin", role: "pin" }),
      ],
      button("Forget", () => forget(found), { look: "risky", symbol: "bin" }),
    ),
  );
}

function about({ record, metadata_text: metadata }) {
  const linked = (filter, value = record[filter]) =>
    value && h("a", { href: href("memories", { [filter]: value }) }, value);
  const unlessSame = (seconds) => Math.abs(seconds - record.created_at) >= 60 && moment(seconds);
  const rows = [
    ["Provenance", provenanceOf(record)],
    ["Source", record.source ?? "Not given"],
    ["Actor", linked("actor") ?? "Not given"],
    ["Namespace", linked("namespace")],
    ["Project", linked("project")],
    ["Session", linked("session")],
    ["Tags", record.tags.length && record.tags.map((each, i) => [i > 0 && ", ", linked("tag", each)])],
    ["Key", record.key],
    ["Importance", `${record.importance} of 5`],
    ["Dated", moment(record.created_at)],
    ["Written", unlessSame(record.recorded_at)],
    ["Restated", unlessSame(record.updated_at)],
    ["Id", h("code", record.id)],
  ];
  return card(
    "Details",
    null,
    facts(rows),
    metadata !== "{}" && [h("h3", "Metadata"), h("pre", { tabindex: 0 }, metadata)],
  );
}
