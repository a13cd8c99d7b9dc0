// Share links. The settings are in the fragment, which browsers never send to a server: strings as they are, the
// rest as JSON, and only those that differ from the defaults.

import * as v from "valibot";
import { number } from "../format.ts";
import { hubPlaceOf, isLocal } from "../names.ts";
import { DEFAULTS, NAMES, readSettings, type Settings } from "../schema.ts";
import { notice } from "./notice.ts";
import { allSettings } from "./settings.ts";
import { corpusFiles } from "./training.ts";

/** Browsers and chat apps cut or refuse addresses not much longer than this. */
const MAX_LINK_LENGTH = 64_000;

/** What a link cannot hold, as its reader is told. */
const OMISSIONS = new Map([
  ["tokenizer", "It was made with a tokenizer from its author’s own files, so you may see other tokens."],
  ["corpus", "It was made with a corpus that stayed on its author’s device, so the sample stands in."],
]);

const Json = v.pipe(v.string(), v.parseJson());

/** The settings of a link. The user is told of any that it lacks. */
export function readLink(fields: URLSearchParams): Settings {
  const parse = (name: keyof Settings) => {
    const { success, output } = v.safeParse(Json, fields.get(name));
    return success && typeof DEFAULTS[name] !== "string" ? output : fields.get(name);
  };
  const given = NAMES.filter((name) => fields.has(name)).map((name) => [name, parse(name)]);
  const { read, damaged } = readSettings(Object.fromEntries(given));
  if (!read.tokenizers.every(hubPlaceOf)) {
    read.tokenizers = DEFAULTS.tokenizers;
    damaged.unshift("tokenizers");
  }
  const lacks = fields.getAll("without").flatMap((what) => OMISSIONS.get(what) ?? []);
  if (damaged.length > 0) lacks.push(`It is damaged, and the defaults stand in for: ${damaged.join(", ")}.`);
  if (lacks.length > 0) notice.value = { title: "Part of this link is missing", detail: lacks.join(" ") };
  return read;
}

/** A link to the page as it is, which also goes in the address bar. The user is told of what it leaves out. */
export function makeLink(): string {
  const values = allSettings();
  const local = values.tokenizers.filter(isLocal);
  const shared = values.tokenizers.filter((name) => !isLocal(name));
  values.tokenizers = shared.length > 0 ? shared : DEFAULTS.tokenizers;
  const without = local.length > 0 ? ["tokenizer"] : [];

  const hasCorpus = corpusFiles.value.length === 0 && write(values, without).length <= MAX_LINK_LENGTH;
  const link = hasCorpus
    ? write(values, without)
    : write({ ...values, corpus: DEFAULTS.corpus }, [...without, "corpus"]);
  if (link.length > MAX_LINK_LENGTH) {
    throw new Error(
      `The link would have ${number(link.length)} characters, and the most is ${number(MAX_LINK_LENGTH)}. Shorten the text.`,
    );
  }
  const leftOut = hasCorpus ? local : [...local, "the corpus"];
  if (leftOut.length > 0) {
    notice.value = {
      title: `The link leaves out ${leftOut.join(" and ")}`,
      detail: "Your own tokenizers and files, and a long corpus, stay on this device. The link tells its reader so.",
    };
  }
  history.replaceState(history.state, "", link);
  return link;
}

function write(values: Settings, without: string[]): string {
  const spell = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
  const changed = NAMES.filter((name) => spell(values[name]) !== spell(DEFAULTS[name]));
  const fields = [...changed.map((name) => [name, spell(values[name])]), ...without.map((what) => ["without", what])];
  return new URL(`#${new URLSearchParams(fields)}`, location.href).href;
}
