// A race's cells as Markdown: all of them, their summary, and those that are lost.
import { figure, ratio, table } from "../measure.mjs";

const JOBS = {
  encode: "Encode",
  count: "Count short texts",
  offsets: "Encode with offsets",
  decode: "Decode",
  start: "Start-up",
};
const AIM = 2;
const UNITS = { time: " ms", memory: " MB" };
const SHORT_NAMES = { "@huggingface/tokenizers": "HF" };

const unique = (values) => [...new Set(values)];
const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

const byJob = (cells) => Object.entries(JOBS).map(([key, title]) => [title, cells.filter(({ job }) => job === key)]);

/** The cells that have a lead, the smallest first. */
const contested = (cells) => cells.filter(({ lead }) => lead).sort((a, b) => a.lead - b.lead);

/** @param {import("./race.mjs").Cell[]} cells */
export function report(runtimeName, cells) {
  const grids = byJob(cells).map(([title, ofJob]) => grid(title, ofJob));
  return [`### ${runtimeName}`, headline(runtimeName, cells), ...grids].join("\n\n");
}

export function headline(runtimeName, cells) {
  const leads = byJob(cells).map(([, ofJob]) => contested(ofJob).map(({ lead }) => lead));
  const row = (label, pick) => [label, ...leads.map((ofJob) => (ofJob.length ? ratio(pick(ofJob)) : null))];
  return table([
    [runtimeName, ...Object.values(JOBS)],
    row("Mean lead", geometricMean),
    row("Smallest lead", ([smallest]) => smallest),
  ]);
}

/** Each cell that is lost, and then how many are won by less than the aim. */
export function losses(runtimeName, cells) {
  const all = contested(cells);
  const lost = all.filter(({ lead }) => lead < 1);
  const narrow = all.filter(({ lead }) => lead >= 1 && lead < AIM);
  const rivals = unique(narrow.map(({ rivals: [best] }) => best.name)).join(", ");
  const describe = ({ job, vocabulary, column, ours, rivals: [best] }) => {
    const amount = (value) => figure(value) + (UNITS[column] ?? " MB/s");
    const place = [runtimeName, JOBS[job].toLowerCase(), vocabulary, column].join(", ");
    return `${place}: ${amount(ours)}, against ${amount(best.value)} for ${best.name}.`;
  };
  return [
    `Of ${all.length} cells in ${runtimeName}, subword loses ${lost.length || "none"}` +
      (narrow.length ? `, and wins ${narrow.length} by less than ${AIM}× (against ${rivals}).` : "."),
    ...lost.map(describe),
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
