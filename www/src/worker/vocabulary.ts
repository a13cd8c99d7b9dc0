// A whole vocabulary, sorted into kinds and scripts for browsing.

import { TOKEN_KINDS } from "../schema.ts";
import { labelerOf } from "./labels.ts";
import { tokenizerNamed } from "./library.ts";
import { type Making, makingOf } from "./making.ts";

type Kind = (typeof TOKEN_KINDS)[number];

/** By their names in Unicode. The letters of any other script are `Other`. */
const SCRIPTS =
  "Latin Cyrillic Greek Han Hiragana Katakana Hangul Arabic Hebrew Devanagari Bengali Gurmukhi Gujarati Oriya Tamil Telugu Kannada Malayalam Sinhala Thai Lao Khmer Myanmar Tibetan Georgian Armenian Ethiopic".split(
    " ",
  );
const IN_SCRIPT = SCRIPTS.map((script) => new RegExp(`\\p{Script=${script}}`, "u"));

const BYTE_TOKEN = /^<0x[0-9A-F]{2}>$/;

export interface Listing {
  tokenizer: string;
  /** The ids that have a token. The other lists are by id. */
  ids: Uint32Array;
  labels: string[];
  /** Places in {@link TOKEN_KINDS}. */
  kinds: Uint8Array;
  /** Places in `scriptNames`, where the first stands for none. */
  scripts: Uint8Array;
  scriptNames: string[];
}

export function list(name: string): Listing {
  const tokenizer = tokenizerNamed(name);
  const { vocabSize } = tokenizer;
  const added = new Map(tokenizer.addedTokens.map(({ id, special }) => [id, special ? "special" : "added"] as const));
  const { textOf, labelOf } = labelerOf(tokenizer);
  const ids = [...new Set(tokenizer.getVocab().values())].sort((a, b) => a - b);
  const labels = new Array<string>(vocabSize).fill("");
  const [kinds, scripts] = [new Uint8Array(vocabSize), new Uint8Array(vocabSize)];
  for (const id of ids) {
    const text = textOf(id);
    const kind = added.get(id) ?? kindOf(text);
    labels[id] = labelOf(id, text);
    kinds[id] = TOKEN_KINDS.indexOf(kind);
    if (kind === "letters") scripts[id] = 2 + IN_SCRIPT.findIndex((script) => script.test(text as string));
  }
  return {
    tokenizer: name,
    ids: Uint32Array.from(ids),
    labels,
    kinds,
    scripts,
    scriptNames: ["", "Other", ...SCRIPTS],
  };
}

function kindOf(text: string | undefined): Kind {
  if (text === undefined || BYTE_TOKEN.test(text)) return "bytes";
  if (/[\p{L}\p{M}]/u.test(text)) return "letters";
  if (/\p{N}/u.test(text)) return "digits";
  return /^[\s▁]+$/.test(text) ? "whitespace" : "symbols";
}

export interface LookedUp {
  spelling: string;
  bytes: Uint8Array;
  isAdded: boolean;
  making: Making;
}

/** Null if no token has this id. */
export function lookUp({ tokenizer: name, id }: { tokenizer: string; id: number }): LookedUp | null {
  const tokenizer = tokenizerNamed(name);
  const spelling = tokenizer.idToToken(id);
  if (spelling === undefined) return null;
  const isAdded = tokenizer.addedTokens.some((token) => token.id === id);
  const word = isAdded || BYTE_TOKEN.test(spelling) ? "" : spelling;
  const making = makingOf(tokenizer, id, word, tokenizer.mergesOf(id));
  // WordPiece's steps belong to a word of a text. Of its own spelling, a token is the longest match.
  return { spelling, bytes: tokenizer.tokenBytes(id), isAdded, making: { ...making, steps: [] } };
}
