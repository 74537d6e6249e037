// Browsing and searching.

import { href, remember } from "../address.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { number, plural, withInstants } from "../format.js";
import { region } from "../live.js";
import { button, choiceField, dayField, filterForm, kindField, namespaceField, setField } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { list, row } from "../parts/records.js";
import { breakdown } from "../parts/score.js";
import { aside, card, emptyCard, notice, page, tag } from "../parts/states.js";

const PAGE = 25;
const STATUSES = [
  ["", "Current"],
  ["pinned", "Pinned"],
  ["superseded", "Replaced"],
  ["all", "All"],
];
const IMPORTANCES = [
  ["", "Any"],
  ["2", "2 and up"],
  ["3", "3 and up"],
  ["4", "4 and up"],
  ["5", "5"],
];
const FROM_LINKS = ["project", "actor", "session", "tag", "as_of"]; // filters that have no field of their own

export function memories(params) {
  const isSearch = () => Boolean(params.q?.trim());
  const load = () => get("records", { ...withInstants(params), status: isSearch() ? "" : params.status, limit: PAGE });
  const results = region(load, draw);
  const status = choiceField("Status", "status", params, STATUSES);
  const search = h("input", { id: "search", type: "search", name: "q", value: params.q, autocomplete: "off" });
  Object.assign(search, { placeholder: "Search by meaning or by keyword", ariaLabel: "Search" });
  search.addEventListener("keydown", (event) => event.key === "ArrowDown" && results.querySelector("a")?.focus());
  const form = filterForm(
    params,
    changed,
    h("div.search", icon("search"), search, h("kbd", { "aria-hidden": "true" }, "/")),
    status,
    kindField(params),
    namespaceField(params),
    choiceField("Importance", "min_importance", params, IMPORTANCES),
    dayField("From", "since", params),
    dayField("To", "until", params),
    FROM_LINKS.some((name) => params[name]) && h("div.chips", FROM_LINKS.map(chip)),
  );

  function chip(name) {
    function remove() {
      params[name] = "";
      element.remove();
      setField(search, search.value);
    }
    const element = button(`${name.replace("_", " ")}: ${params[name]}`, remove, { look: "small", symbol: "problem" });
    element.title = "Remove this filter";
    return params[name] && element;
  }

  function showStatus() {
    status.control.disabled = isSearch(); // a search covers only current records
  }

  function changed() {
    showStatus();
    results.update();
  }

  function turnTo(offset) {
    remember(Object.assign(params, { offset: offset || "" }));
    results.update().then(() => scrollTo(0, 0));
  }

  function draw(found) {
    const warning = found.notice && notice("warning", found.notice);
    if (!found.records.length) return [warning, nothing(params)];
    const range = aside(`${number(found.offset + 1)}–${number(found.offset + found.records.length)}`);
    const title = found.outcome ? "Best matches" : plural(found.total, "memory", "memories");
    const isWeak = found.outcome === "unmatched";
    return [
      warning,
      isWeak && notice("info", "Nothing stored matches this well. These come nearest."),
      card(title, range, list(found.records, found.outcome && hit), pager(found, turnTo)),
    ];
  }

  showStatus();
  return page("Memories", "Everything is kept word for word, with where it came from.", form, results);
}

function hit(record) {
  const { weak, via, conflicts_with: rivals } = record.score;
  const notes = [
    weak && tag("Weak match", "outline"),
    via && tag("Scored as another version", "outline"),
    rivals.length > 0 && tag("Disputed", "warning"),
  ];
  return row(record, breakdown(record.score), notes);
}

function pager({ offset, more }, turnTo) {
  const previous = button("Previous", () => turnTo(Math.max(offset - PAGE, 0)));
  const next = button("Next", () => turnTo(offset + PAGE));
  [previous.disabled, next.disabled] = [!offset, !more];
  return (offset > 0 || more) && h("div.actions.pager", previous, next);
}

function nothing(params) {
  if (!Object.values(params).some(Boolean)) {
    return emptyCard("memories", "Nothing is remembered yet", "Memories appear here as soon as an agent writes them.");
  }
  const clear = h("a.button", { href: href("memories") }, "Clear the search and filters");
  return emptyCard("search", "No memory matches", "Try other words, or fewer filters.", clear);
}
