// Encoding speed as an SVG: a panel for each kind of text, and a pair of bars for each vocabulary.
import { figure, ratio } from "../measure.mjs";
import { KINDS } from "../texts.mjs";

const MARGIN = 16;
const NAMES_WIDTH = 88;
const PANEL_WIDTH = 196;
const LONGEST_BAR = 118;
const BAR_HEIGHT = 13;
const ROW_HEIGHT = 38;
const TOP = 76;

// It paints its own background, so it stays readable where the page's theme is not the system's.
const STYLE = `
  svg { --paper: #fff; --ink: #1f2328; --faint: #59636e; --ours: #0969da; --rival: #afb8c1; }
  @media (prefers-color-scheme: dark) {
    svg { --paper: #0d1117; --ink: #f0f6fc; --faint: #9198a1; --ours: #4493f8; --rival: #59636e; }
  }
  text { font: 12px system-ui, sans-serif; fill: var(--ink); }
  .paper { fill: var(--paper); }
  .strong { font-weight: 600; }
  .faint { fill: var(--faint); }
  .ours { fill: var(--ours); }
  .rival { fill: var(--rival); }
`;

const text = (x, y, content, style = "") => `<text x="${x}" y="${y}" class="${style}">${content}</text>`;
const bar = (x, y, width, style) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${BAR_HEIGHT}" class="${style}"/>`;

function labelledBar(x, y, width, style, label) {
  return bar(x, y, width, style) + text(x + width + 5, y + BAR_HEIGHT - 2, label, style === "rival" ? "faint" : "");
}

/** @param {import("./race.mjs").Cell[]} cells */
export function chart(runtimeName, cells) {
  const encoding = cells.filter(({ job }) => job === "encode");
  const vocabularies = [...new Set(encoding.map(({ vocabulary }) => vocabulary))];
  const fastest = Math.max(...encoding.flatMap(({ ours, rivals }) => [ours, rivals[0].value]));
  const length = (speed) => Math.ceil((LONGEST_BAR * speed) / fastest);
  const left = (kind) => MARGIN + NAMES_WIDTH + KINDS.indexOf(kind) * PANEL_WIDTH;
  const top = (vocabulary) => TOP + vocabularies.indexOf(vocabulary) * ROW_HEIGHT;
  const width = MARGIN + NAMES_WIDTH + KINDS.length * PANEL_WIDTH;
  const height = TOP + vocabularies.length * ROW_HEIGHT + MARGIN / 2;
  const title = `Encoding new text in ${runtimeName}, in MB/s`;

  function pair({ vocabulary, column, ours, rivals: [best], lead }) {
    const [x, y] = [left(column), top(vocabulary)];
    const ourLabel = figure(ours) + (lead ? ` <tspan class="strong" dx="3">${ratio(lead)}</tspan>` : "");
    const theirLabel = figure(best.value) + (lead ? "" : ", with other ids");
    return (
      labelledBar(x, y, length(ours), "ours", ourLabel) +
      labelledBar(x, y + BAR_HEIGHT + 1, length(best.value), "rival", theirLabel)
    );
  }

  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" role="img">`,
    `<title>${title}</title>`,
    `<style>${STYLE}</style>`,
    `<rect width="${width}" height="${height}" rx="6" class="paper"/>`,
    text(MARGIN, MARGIN + BAR_HEIGHT - 2, title, "strong"),
    labelledBar(left(KINDS[2]), MARGIN, BAR_HEIGHT, "ours", "subword"),
    labelledBar(left(KINDS[2]) + 100, MARGIN, BAR_HEIGHT, "rival", "the fastest rival"),
    ...KINDS.map((kind) => text(left(kind), TOP - 12, kind, "strong")),
    ...vocabularies.map((name) => text(MARGIN, top(name) + BAR_HEIGHT + 4, name)),
    ...encoding.map(pair),
    "</svg>\n",
  ].join("\n");
}
