// All projects, and the state of one.

import { href } from "../address.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { ago, label, number, plural } from "../format.js";
import { region } from "../live.js";
import { bars } from "../parts/charts.js";
import { list } from "../parts/records.js";
import { aside, card, emptyCard, facts, footnote, page } from "../parts/states.js";

const HEADINGS = {
  architecture_decision: "Architecture decisions",
  dependency_choice: "Dependencies",
  convention: "Conventions",
  bug_fixed: "Bugs fixed",
  recurring_failure: "Recurring failures",
  command_worked: "Commands that worked",
  command_failed: "Commands that failed",
};

export const projects = () =>
  page(
    "Projects",
    "Decisions, conventions and rules, filed by project.",
    region(() => get("projects"), directory),
  );

export function project({ name = "" }) {
  const load = () => Promise.all([get("project", { name }), get("project_state", { project: name })]);
  return page(name || "Project", "What holds in this project now.", region(load, state));
}

function directory({ projects, total }) {
  if (!total) {
    const advice = "A memory belongs to the project that it names, or else to its namespace.";
    return emptyCard("folder", "No projects yet", advice);
  }
  const tile = ({ name, live, last_active: lastActive }) =>
    h(
      "a.tile",
      { href: href("project", { name }), "data-role": name },
      h("b.name", name),
      plural(live, "current memory", "current memories"),
      h("small", `Last active ${ago(lastActive)}`),
    );
  const rest = total - projects.length;
  return [h("div.directory", projects.map(tile)), rest > 0 && footnote(`and ${number(rest)} that were active earlier`)];
}

function state([summary, { state, limit }]) {
  if (!summary.total) return emptyCard("folder", "No memory belongs to this project");
  const { forbidden, beliefs } = summary;
  const isOther = (record) => !record.code_kind && !forbidden.some((rule) => rule.id === record.id);
  const groups = [
    ["Forbidden", forbidden],
    ...Object.entries(HEADINGS).map(([codeKind, heading]) => [heading, state[codeKind] ?? []]),
    ["Latest beliefs", beliefs.filter(isOther)],
  ].filter(([, records]) => records.length);
  const group = ([heading, records]) => card(heading, records.length >= limit && aside("The latest"), list(records));
  const none = emptyCard("folder", "No decisions or beliefs to show");
  return h("div.with-side", h("div.stack", groups.length ? groups.map(group) : none), side(summary));
}

function side(summary) {
  const browse = h("a.aside", { href: href("memories", { [summary.filed_by]: summary.name }) }, "Browse all");
  const rows = [
    ["Current", number(summary.live)],
    ["Revisions", number(summary.revisions)],
    ["Attributed", `${Math.round(summary.attributable * 100)}%`],
    ["Last active", ago(summary.last_active)],
  ];
  return h(
    "div.stack",
    card("Summary", browse, facts(rows)),
    card("By provenance", null, bars(summary.by_provenance, label)),
    card("By actor", null, bars(summary.by_actor)),
  );
}
