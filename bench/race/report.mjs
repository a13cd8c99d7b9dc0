// A race's cells as Markdown: a summary, and every cell in a fold below it.
import { figure, ratio, table } from "../measure.mjs";

const JOBS = {
  encode: "Encode",
  count: "Count short texts",
  offsets: "Encode with offsets",
  decode: "Decode",
  start: "Start-up",
};
const UNITS = { time: " ms", memory: " MB" };
const SHORT_NAMES = { "@huggingface/tokenizers": "HF" };

const unique = (values) => [...new Set(values)];
const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/** @param {import("./race.mjs").Cell[]} cells */
export function report(runtimeName, cells) {
  const byJob = Object.entries(JOBS).map(([key, title]) => [title, cells.filter(({ job }) => job === key)]);
  return [
    table([
      [runtimeName, "Mean lead", "Smallest lead", "Cells won"],
      ...byJob.map(([title, ofJob]) => [title, ...summarize(ofJob)]),
    ]),
    `<details><summary>Every cell in ${runtimeName}</summary>`,
    ...byJob.map(([title, ofJob]) => grid(title, ofJob)),
    "</details>",
  ].join("\n\n");
}

function summarize(cells) {
  const contested = cells.filter(({ lead }) => lead).sort((a, b) => a.lead - b.lead);
  const [worst] = contested;
  return [
    worst && ratio(geometricMean(contested.map(({ lead }) => lead))),
    worst && `${ratio(worst.lead)} (${worst.vocabulary}, ${worst.column})`,
    `${contested.filter(({ lead }) => lead > 1).length} of ${contested.length}`,
  ];
}

function grid(title, cells) {
  const rows = unique(cells.map(({ vocabulary }) => vocabulary)).map((name) => [
    name,
    ...cells.filter(({ vocabulary }) => vocabulary === name).map(show),
  ]);
  const head = cells[0].job === "start" ? title : `${title}, MB/s`;
  return table([[head, ...unique(cells.map(({ column }) => column))], ...rows]);
}

/** Our figure and lead, and then the best rival's figure. */
function show({ column, ours, rivals: [best], lead }) {
  const amount = (value) => figure(value) + (UNITS[column] ?? "");
  const theirs = `${SHORT_NAMES[best.name] ?? best.name} ${amount(best.value)}`;
  return lead ? `${amount(ours)}, **${ratio(lead)}** (${theirs})` : `${amount(ours)} (${theirs}†)`;
}
