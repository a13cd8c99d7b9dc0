import {
  checkBoolean,
  checkChoice,
  checkInteger,
  checkNumber,
  checkOptions,
  checkString,
  checkStrings,
  mustBe,
} from "../check.ts";
import { TokenizerError } from "../errors.ts";
import type { Tokenizer } from "../tokenizer.ts";

/** @internal */
export const MODELS = ["byte-bpe", "bpe", "unigram", "wordpiece", "word", "char"] as const;

/** @internal */
export const NORMALIZATIONS = ["nmt_nfkc", "nfkc", "nmt_nfkc_cf", "nfkc_cf", "identity"] as const;

/** `byte-bpe` is GPT-2's kind and `wordpiece` is uncased BERT's. The other four are SentencePiece's. */
export type ModelKind = "byte-bpe" | "bpe" | "unigram" | "wordpiece" | "word" | "char";

/** How far training has come. */
export interface TrainProgress {
  /** Every model starts with `reading` and `preparing`. Unigram goes on to `seeding` and `pruning`. */
  phase: "reading" | "preparing" | "merging" | "seeding" | "pruning";
  /** How much of the phase is done, from 0 to 1. It is undefined while a stream of unknown length is read. */
  fraction: number | undefined;
}

/** What to train. */
export interface TrainOptions {
  /** The kind of tokenizer. By default `unigram`, as in SentencePiece. */
  model?: ModelKind;
  /** In place of `model`: a new vocabulary with this tokenizer's kind of model, pipeline, special tokens and templates. */
  like?: Tokenizer;
  /** In place of `model`: this tokenizer with further tokens. No id moves. */
  extend?: Tokenizer;
  /** The final size, special tokens included: by default 8,000, or with `extend` 8,000 more. A small corpus may not fill it. */
  vocabSize?: number;

  /** Further control tokens. They take the lowest free ids, in order. */
  specialTokens?: readonly string[];
  /** Pieces that are always kept whole. */
  userDefinedSymbols?: readonly string[];
  /** The spelling of the token for unknown text. */
  unkToken?: string;
  /** The spelling of the start token, which for WordPiece is `[CLS]`. */
  bosToken?: string;
  /** The spelling of the end token, which for WordPiece is `[SEP]`. */
  eosToken?: string;
  /** The spelling of the padding token. */
  padToken?: string;
  /** The unknown token's id. */
  unkId?: number;
  /** The start token's id, or -1 for no such token. */
  bosId?: number;
  /** The end token's id, or -1 for no such token. */
  eosId?: number;
  /** The padding token's id, or -1 for no such token. */
  padId?: number;

  /** How text is rewritten: by default `nmt_nfkc` for SentencePiece's kinds, and otherwise `identity`. */
  normalization?: "nmt_nfkc" | "nfkc" | "nmt_nfkc_cf" | "nfkc_cf" | "identity";
  /** Rules of your own, in place of `normalization`: the text of a SentencePiece TSV file. */
  normalizationRules?: string;
  /** Puts text in lower case. Off by default, but for `wordpiece`. */
  lowercase?: boolean;
  /** The share of the corpus's characters that get a token: by default 0.9995, and 1 for WordPiece. */
  characterCoverage?: number;
  /** The most characters in a token (bytes, for `byte-bpe`): by default 16 for `bpe` and `unigram`, else 256. */
  maxPieceLength?: number;

  /** SentencePiece's kinds: a character with no token is spelled in bytes, not unknown. On, but for `word`. */
  byteFallback?: boolean;
  /** SentencePiece's kinds: no piece mixes scripts, nor letters with digits or punctuation. On by default. */
  splitByScript?: boolean;
  /** SentencePiece's kinds: each digit is a piece. */
  splitDigits?: boolean;
  /** SentencePiece's kinds: a space is put before the text. On by default. */
  addDummyPrefix?: boolean;
  /** SentencePiece's kinds: spaces at the ends go, and all but one of each run. On by default. */
  removeExtraWhitespaces?: boolean;

  /** Called as each phase starts and ends, and about twenty times a second. */
  onProgress?: (progress: TrainProgress) => void;
  /** Stops the training, which then rejects with the code `ABORTED`. */
  signal?: AbortSignal;
}

type Check = (name: string, value: unknown) => unknown;

const checkId: Check = (name, value) => checkInteger(name, value, -1);

/** @internal */
export function checkTokenizer(name: string, value: unknown): Tokenizer {
  if (typeof Object(value).toBytes !== "function") throw mustBe(name, "a Tokenizer", value);
  return value as Tokenizer;
}

/** The options that go with `like` and `extend`. The tokenizer decides the rest. */
const ADAPTING = ["vocabSize", "specialTokens", "characterCoverage", "maxPieceLength", "onProgress", "signal"];

const SENTENCEPIECE_CHECKS = {
  byteFallback: checkBoolean,
  splitByScript: checkBoolean,
  splitDigits: checkBoolean,
  addDummyPrefix: checkBoolean,
  removeExtraWhitespaces: checkBoolean,
};

const CHECKS: Record<keyof TrainOptions, Check> = {
  model: (name, value) => checkChoice(name, value, MODELS),
  like: checkTokenizer,
  extend: checkTokenizer,
  vocabSize: checkInteger,
  specialTokens: checkStrings,
  userDefinedSymbols: checkStrings,
  unkToken: checkString,
  bosToken: checkString,
  eosToken: checkString,
  padToken: checkString,
  unkId: checkId,
  bosId: checkId,
  eosId: checkId,
  padId: checkId,
  normalization: (name, value) => checkChoice(name, value, NORMALIZATIONS),
  normalizationRules: checkString,
  lowercase: checkBoolean,
  characterCoverage: (name, value) => checkNumber(name, value, 0, 1),
  maxPieceLength: checkInteger,
  ...SENTENCEPIECE_CHECKS,
  onProgress(name, value) {
    if (typeof value !== "function") throw mustBe(name, "a function", value);
  },
  signal(name, value) {
    if (typeof Object(value).addEventListener !== "function") throw mustBe(name, "an AbortSignal", value);
  },
};

/** @internal Whether a model of this kind can be saved as a `.model` file. */
export function isSentencePiece(model: string): boolean {
  return model !== "byte-bpe" && model !== "wordpiece";
}

/** @internal Checks the options, and puts them as the trainer takes them. */
export function resolveOptions(given: TrainOptions | undefined): TrainOptions {
  const names = Object.keys(CHECKS) as (keyof TrainOptions)[];
  const options = { ...checkOptions(given, names) };
  const isSet = (name: string) => options[name as keyof TrainOptions] !== undefined;
  for (const name of names.filter(isSet)) CHECKS[name](name, options[name]);
  options.vocabSize ??= (options.extend?.vocabSize ?? 0) + 8000;

  const refuse = (message: string) => new TokenizerError("INVALID_ARGUMENT", message);
  const base = ["like", "extend"].find(isSet);
  if (base) {
    const stray = names.find((name) => isSet(name) && name !== base && !ADAPTING.includes(name));
    if (stray) throw refuse(`${stray} does not go with ${base}, whose tokenizer decides that; leave it out`);
    return options;
  }
  options.model ??= "unigram";
  const idle = isSentencePiece(options.model) ? [] : Object.keys(SENTENCEPIECE_CHECKS);
  if (options.model === "byte-bpe") idle.push("characterCoverage");
  const stray = idle.find(isSet);
  if (stray) throw refuse(`${stray} does not apply to a ${options.model} model; leave it out`);
  if (isSet("normalization") && isSet("normalizationRules")) {
    throw refuse("normalizationRules takes the place of normalization; give only one");
  }
  if (options.normalization?.endsWith("_cf")) {
    if (options.lowercase === false) throw refuse(`${options.normalization} folds case, but lowercase is false`);
    options.normalization = options.normalization === "nfkc_cf" ? "nfkc" : "nmt_nfkc";
    options.lowercase = true;
  }
  return options;
}
