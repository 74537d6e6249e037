// Every view, in the order of the navigation. `key` follows "g", and `counts` names a badge.

import { audit } from "./audit.js";
import { changes } from "./changes.js";
import { conflicts } from "./conflicts.js";
import { guard } from "./guard.js";
import { loops } from "./loops.js";
import { memories } from "./memories.js";
import { overview } from "./overview.js";
import { project, projects } from "./projects.js";
import { record } from "./record.js";
import { timeTravel } from "./time-travel.js";

const grouped = (group, ...views) => views.map((view) => ({ group, ...view }));

export const VIEWS = [
  { name: "", title: "Overview", icon: "overview", key: "o", draw: overview },
  ...grouped(
    "Explore",
    { name: "memories", title: "Memories", icon: "memories", key: "m", draw: memories },
    { name: "changes", title: "Changes", icon: "changes", key: "d", draw: changes },
    { name: "time-travel", title: "Time travel", icon: "clock", key: "t", draw: timeTravel },
    { name: "projects", title: "Projects", icon: "folder", key: "p", draw: projects },
  ),
  ...grouped(
    "Settle",
    { name: "conflicts", title: "Conflicts", icon: "conflict", key: "c", counts: "conflicts", draw: conflicts },
    { name: "loops", title: "Open loops", icon: "loop", key: "l", counts: "loops", draw: loops },
  ),
  ...grouped(
    "Govern",
    { name: "guard", title: "Guard", icon: "shield", key: "g", counts: "approvals", draw: guard },
    { name: "audit", title: "Audit log", icon: "ledger", key: "a", draw: audit },
  ),
  { name: "record", title: "Memory", under: "memories", draw: record },
  { name: "project", title: "Project", under: "projects", draw: project },
];
