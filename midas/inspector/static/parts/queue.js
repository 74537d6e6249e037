// The actions that were put to a person.

import { get } from "../api.js";
import { h } from "../dom.js";
import { label, moment, number, sentence, spelledOut } from "../format.js";
import { region } from "../live.js";
import { deed, segments } from "./controls.js";
import { when } from "./records.js";
import { card, details, empty, footnote, notice, tag } from "./states.js";

const TABS = [
  ["pending", "Waiting"],
  ["approved", "Approved"],
  ["rejected", "Rejected"],
];
const RISK_TONES = { low: "plain", medium: "warning", high: "problem" };
const NOTHING = {
  pending: ["Nothing is waiting", "When an agent asks to do something that nobody has approved, it appears here."],
  approved: ["No approvals", "What you approve stays here until it is used up or revoked."],
  rejected: ["No rejections"],
};

export function queue() {
  let status = "pending";
  const requests = region(
    () => get("approvals", { status }),
    (found) => {
      if (!found.requests.length) return empty("ok", ...NOTHING[status]);
      // New requests join at the end, so that none slides under the pointer.
      const ordered = status === "pending" ? found.requests.toReversed() : found.requests;
      return [h("ul.rows", ordered.map(request)), found.more && footnote("These are the latest. There are more.")];
    },
  );
  const tabs = segments("Status", TABS, status, (chosen) => {
    status = chosen;
    requests.update();
  });
  return card("Approval queue", tabs, requests);
}

function request(asked) {
  const terms = {
    actor: asked.actor,
    namespace: asked.namespace,
    project: asked.project,
    task: asked.task,
    cost: asked.cost === null ? null : number(asked.cost),
    "payload SHA-256": asked.payload_sha256,
  };
  const term = ([name, value]) => value && [`${name} `, h("b", spelledOut(value))];
  return h(
    "li.request",
    { "data-id": asked.id },
    h("p.command", spelledOut(asked.action)),
    h(
      "div.byline",
      tag(`${label(asked.risk)} risk`, RISK_TONES[asked.risk]),
      asked.intended_use === "destructive_action" && tag("Destructive", "problem"),
      details(...Object.entries(terms).map(term), when(asked.requested_at)),
    ),
    asked.action.includes("[redacted") && notice("warning", "Part of this action is redacted, so you cannot read it."),
    h("div.request-foot", h("p", standing(asked)), h("div.actions", decisions(asked))),
  );
}

function standing({ status, reason, expires_at, single_use, settled_at }) {
  if (status === "pending") return sentence(spelledOut(reason));
  if (status === "approved") return `Allowed ${single_use ? "once, " : ""}until ${moment(expires_at)}.`;
  return `${label(status)} on ${moment(status === "expired" ? expires_at : settled_at)}.`;
}

function decisions({ id, status }) {
  if (status === "approved") return deed("Revoke", "revoke", { id }, "Approval revoked");
  return (
    status === "pending" && [
      deed("Reject", "reject", { id }, "Rejected"),
      deed("Approve for 24 hours", "approve", { id }, "Approved for 24 hours"),
      deed("Approve once", "approve", { id, single_use: true }, "Approved for one use", { look: "primary" }),
    ]
  );
}
