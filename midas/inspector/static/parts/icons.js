// Line icons on a grid of 24.

const SVG = "http://www.w3.org/2000/svg";
const RING = "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0z";

const PATHS = {
  overview: "M5 20v-7M12 20V4M19 20V9",
  memories: "M4 6h16M4 12h16M4 18h10",
  clock: `${RING}M12 7v5l3 2`,
  changes: "M4 8h15l-4-4M20 16H5l4 4",
  folder: "M3 7a2 2 0 0 1 2-2h4l2 3h8a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
  conflict: "M12 21v-8L5 5M12 13l7-8M4 9V4h5M20 9V4h-5",
  loop: "M20.5 15A9 9 0 1 1 12 3M9 11l3 3 8-9",
  shield: "M12 3l8 3v6c0 4.5-3.2 7.7-8 9-4.8-1.3-8-4.5-8-9V6z",
  ledger: "M6 3h12v18l-3-2-3 2-3-2-3 2zM9.5 8h5M9.5 12h5",
  search: "M18 11a7 7 0 1 1-14 0 7 7 0 0 1 14 0zM16 16l5 5",
  pin: "M12 16v6M8 3h8M9.5 3v7L6 16h12l-3.5-6V3",
  pen: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  undo: "M8 5L4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  ok: `${RING}M8 12.5l3 3 5-6`,
  warning: "M12 4l9.5 16h-19zM12 10v4M12 17v.1",
  problem: `${RING}M9 9l6 6M15 9l-6 6`,
  info: `${RING}M12 11v5M12 8v.1`,
  theme: `${RING}M12 3v18M12 8l5-3M12 13l8-5M12 18l9-5`,
  keyboard: "M3 6h18v12H3zM7 10h.1M12 10h.1M17 10h.1M8 14h8",
  back: "M14 6l-6 6 6 6",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  path.setAttribute("d", PATHS[name]);
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.classList.add("icon");
  svg.ariaHidden = "true";
  svg.append(path);
  return svg;
}
