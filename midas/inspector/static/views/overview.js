// Counts, activity, breakdowns, the index and health.

import { href } from "../address.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { bytes, date, dayOf, inWords, label, number, sentence } from "../format.js";
import { region } from "../live.js";
import { bars, columns } from "../parts/charts.js";
import { segments } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { card, emptyCard, facts, page, tag, withCode } from "../parts/states.js";

const SHORT_DAY = { day: "numeric", month: "short" };
const SHORT_MONTH = { month: "short", year: "numeric" };

// `edge(year, month, day, back)` is the start of the period so many back from tomorrow.
const SPANS = {
  days: { count: 30, short: SHORT_DAY, edge: (y, m, d, back) => new Date(y, m, d + 1 - back) },
  weeks: { count: 26, short: SHORT_DAY, edge: (y, m, d, back) => new Date(y, m, d + 1 - 7 * back) },
  months: { count: 24, short: SHORT_MONTH, edge: (y, m, _, back) => new Date(y, m + 1 - back) },
};

export function overview() {
  let chart;
  const keptChart = () => (chart = chart?.isConnected ? chart : activity()); // or its period would be reset
  const load = () => Promise.all([get("overview"), get("attention")]);
  const draw = ([store, attention]) =>
    store.total || attention.approvals
      ? h(
          "div.stack",
          tiles(store, attention),
          keptChart(),
          breakdowns(store),
          h("div.grid", health(store), index(store)),
        )
      : welcome();
  return page("Overview", "What your agents remember, and what waits for you.", region(load, draw));
}

function welcome() {
  const advice =
    'Run `midas init` to connect your agents, or try `midas remember "We use pnpm"`. It appears here at once.';
  return emptyCard("memories", "Nothing is remembered yet", advice);
}

function tiles(store, attention) {
  const counted = (count) => number(count) + (count >= attention.most_counted ? "+" : "");
  const tile = (view, name, figure, note, isDue) =>
    h(isDue ? "a.tile.due" : "a.tile", { href: href(view), "data-role": view }, name, h("b", figure), h("small", note));
  return h(
    "div.tiles",
    tile("memories", "Current memories", number(store.live), `and ${number(store.total - store.live)} replaced`),
    tile("conflicts", "Conflicts", counted(attention.conflicts), "to settle", attention.conflicts),
    tile("loops", "Open loops", number(attention.loops), "promised, not yet done", attention.loops),
    tile("guard", "Approvals", counted(attention.approvals), "waiting for you", attention.approvals),
  );
}

function activity() {
  let span = SPANS.days;
  function load() {
    const today = new Date();
    const edge = (_, i) => span.edge(today.getFullYear(), today.getMonth(), today.getDate(), span.count - i).toJSON();
    return get("timeseries", { edges: Array.from({ length: span.count + 1 }, edge).join() });
  }
  function column({ start, end, records }) {
    const [since, until] = [dayOf(start), dayOf(end - 1)];
    const name = since === until ? date(start) : `${date(start)} to ${date(end - 1)}`;
    const address = href("memories", { status: "all", since, until });
    return { name, short: inWords(start, span.short), count: records, href: address };
  }
  const chart = region(load, ({ periods }) => columns(periods.map(column)));
  const choices = Object.entries(SPANS).map(([unit, each]) => [each, `${each.count} ${unit}`]);
  const tabs = segments("Period", choices, span, (chosen) => {
    span = chosen;
    chart.update();
  });
  return card("Activity", tabs, chart);
}

function breakdowns(store) {
  const linkBy = (filter) => (name) => href("memories", { status: "all", [filter]: name });
  return h(
    "div.grid",
    card("By kind", null, bars(store.by_kind, label, linkBy("kind"))),
    card("By provenance", null, bars(store.by_provenance, label)),
    card("By namespace", null, bars(store.by_namespace, String, linkBy("namespace"))),
  );
}

function health(store) {
  const worst = ["problem", "warning", "ok"].find((level) => store.health.some((check) => check.level === level));
  const summary = { ok: "All well", warning: "Worth a look", problem: "Needs attention" }[worst];
  const item = ({ name, level, detail }) =>
    h(`li.${level}`, icon(level), h("div", h("strong", name), h("p", withCode(sentence(detail)))));
  return card("Health", tag(summary, worst), h("ul.checks", store.health.map(item)));
}

function index({ index, embedder, size_bytes: size }) {
  const sealed = `${number(index.segments)} (${bytes(index.size_bytes)} ${index.on_disk ? "on disk" : "in memory"})`;
  const rows = [
    ["Records indexed", number(index.records)],
    ["Search", index.approximate ? "Approximate, by cells" : "Exact"],
    ["Segments", index.segments ? sealed : "None yet"],
    ["Unsealed changes", number(index.unsealed)],
    ["Embedder", embedder],
    ["Database", bytes(size)],
  ];
  return card("Index", null, facts(rows));
}
