/** Strokes on a grid of 24. */
const PATHS: Record<string, string> = {
  back: "M6 5v14M19 5l-9 7 9 7z",
  blast: "M12 2l2.5 6L21 5l-3 6 4 4-6 1 1 6-5-4-5 4 .5-6L2 14l4.5-3.5L4 4l6 3.5z",
  close: "M6 6l12 12M18 6L6 18",
  code: "M8 7l-5 5 5 5M16 7l5 5-5 5",
  grab: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  open: "M12 15V4M7 9l5-5 5 5M4 15v5h16v-5",
  pause: "M8 5v14M16 5v14",
  play: "M7 4l13 8-13 8z",
  reset: "M4 4v6h6M4.5 10a8 8 0 1 1 .5 5.5",
  seed: "M4 4h16v16H4zM8.5 8.5h.1M15.5 15.5h.1M12 12h.1",
  shoot: "M12 2v6M12 16v6M2 12h6M16 12h6M5 12a7 7 0 1 0 14 0 7 7 0 1 0-14 0",
  slice: "M3 21L21 3M4 14V4h10M20 10v10H10",
  step: "M18 5v14M5 5l9 7-9 7z",
  throw: "M11 9a5 5 0 1 0 10 0 5 5 0 1 0-10 0M3 21l7-6M3 14l4-3M11 21l3-3",
};

export function icon(name: string): SVGElement {
  const make = (tag: string): SVGElement => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [svg, path] = [make("svg"), make("path")];
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", PATHS[name] ?? "");
  svg.style.cssText =
    "fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round";
  svg.append(path);
  return svg;
}
