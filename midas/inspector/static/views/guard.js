// The approval queue, a dry run, the rules and limits in force, and the kill switch.

import { get } from "../api.js";
import { h } from "../dom.js";
import { number } from "../format.js";
import { region } from "../live.js";
import { deed } from "../parts/controls.js";
import { queue } from "../parts/queue.js";
import { list } from "../parts/records.js";
import { card, facts, footnote, page, tag, withCode } from "../parts/states.js";
import { trial } from "../parts/trial.js";

export function guard() {
  const lead = "An agent that asks may act only on your live approval.";
  const load = () => get("guard");
  const inForce = ({ rules, limits }) => h("div.with-side", prohibitions(rules), spending(limits));
  return page("Guard", lead, h("div.stack", region(load, killSwitch), queue(), trial(), region(load, inForce)));
}

function killSwitch({ locked }) {
  const effect = locked
    ? "Every action is refused, in every process. Memory can still be read and written."
    : "Refuses every action at once, in every process, until you lift it.";
  const flip = locked
    ? deed("Allow actions again", "lock", { locked: false }, "The kill switch is off", { role: "lock" })
    : deed("Stop all actions", "lock", { locked: true }, "The kill switch is on", { look: "risky", role: "lock" });
  const heading = h("div.byline", h("h2", "Kill switch"), locked ? tag("On", "problem") : tag("Off"));
  return h("section.card.strip", h("div", heading, h("p", effect)), flip);
}

function prohibitions(rules) {
  const none = footnote("None yet. A constraint such as “Never force-push to main” becomes one.");
  return card("Prohibitions", null, rules.length ? list(rules) : none);
}

function spending(limits) {
  const limit = ({ per, name, amount, spent }) => [
    name ? `The ${per} ${name}` : `Each ${per}`,
    spent === null ? `up to ${number(amount)}` : `${number(spent)} of ${number(amount)} spent`,
  ];
  const none = footnote(withCode("None yet. Set one with `midas limits set`."));
  return card("Spending limits", null, limits.length ? facts(limits.map(limit)) : none);
}
