// The versions of one belief, the newest first, with a date that picks out the one that held then.

import { remember } from "../address.js";
import { fill, h } from "../dom.js";
import { date, endOf, moment, plural } from "../format.js";
import { dayField } from "./controls.js";
import { undoButton } from "./correcting.js";
import { difference } from "./difference.js";
import { provenanceOf, textLink } from "./records.js";
import { card, details, tag } from "./states.js";

const heldAt = (version, at) => version.created_at <= at && at < (version.superseded_at ?? Infinity);

export function timeline({ record, history, version_ids: versionIds }, params) {
  const [steps, answer] = [h("ol.timeline"), h("p.footnote", { role: "status" })];

  function step(version, at) {
    const replaced = history.findLast((each) => each.superseded_by === version.id);
    const text = replaced ? difference(replaced.content, version.content).after : version.content;
    const isLit = at ? heldAt(version, at) : !version.superseded_by;
    return h(
      isLit ? "li.lit" : "li",
      { "data-id": version.id, "aria-current": version.id === record.id && "true" },
      h(
        "div.row-main",
        textLink(version, text, { as_of: params.as_of }),
        h(
          "div.byline",
          !version.superseded_by && tag("Current", "ok"),
          at && isLit && tag(`Held on ${date(at)}`, "gold"),
          details(moment(version.created_at), provenanceOf(version), version.actor),
        ),
      ),
      replaced && !version.superseded_by && undoButton(replaced, version),
    );
  }

  function draw() {
    const at = params.as_of && endOf(params.as_of);
    const unseen = versionIds.length - history.length;
    fill(
      steps,
      history.toReversed().map((version) => step(version, at)),
    );
    if (at && !history.some((version) => heldAt(version, at))) fill(answer, `No version here held on ${date(at)}.`);
    else if (unseen) fill(answer, `${plural(unseen, "earlier version")} not shown.`);
    else fill(answer, history.length === 1 && "It has never been revised.");
  }

  function oninput(event) {
    remember(Object.assign(params, { as_of: event.target.value }));
    draw();
  }

  draw();
  return card("History", h("div.inline-field", { oninput }, dayField("As of", "as_of", params)), steps, answer);
}
