// The flags of spm_train, and what they are as options of `train`.

import { isSentencePiece, MODELS, NORMALIZATIONS, type TrainOptions } from "../train/options.ts";
import { type Flags, UsageError, type Values } from "./command.ts";
import { readText } from "./input.ts";
import { report } from "./terminal.ts";

/** These tune spm_train's use of time and memory. Here every sentence is read, in bounded memory. */
const NEEDLESS = [
  ["num_threads", "number"],
  ["input_sentence_size", "number"],
  ["shuffle_input_sentence", "boolean"],
  ["max_sentence_length", "number"],
  ["train_extremely_large_corpus", "boolean"],
  ["seed_sentencepiece_size", "number"],
  ["shrinking_factor", "number"],
  ["num_sub_iterations", "number"],
  ["self_test_sample_size", "number"],
  ["random_seed", "number"],
  ["minloglevel", "number"],
] as const;

/** These would change the result, and only their defaults are supported. */
const FIXED = {
  input_format: "text",
  split_by_whitespace: true,
  split_by_number: true,
  treat_whitespace_as_suffix: false,
  allow_whitespace_only_pieces: false,
  use_all_vocab: false,
  vocabulary_output_piece_score: true,
};

const UNLISTED: Flags = Object.fromEntries([
  ...NEEDLESS.map(([name, type]) => [name, { type }]),
  ...Object.entries(FIXED).map(([name, value]) => [name, { type: typeof value }]),
]);

export const TRAIN_FLAGS = {
  input: { type: "string", value: "FILES", help: "the corpus: text files, parted by commas" },
  model_prefix: { type: "string", value: "PATH", help: "where to write the result" },
  model_type: { type: "string", choices: MODELS, help: "the kind of model (unigram)" },
  like: { type: "string", value: "MODEL", help: "learn a new vocabulary with this model's pipeline" },
  extend: { type: "string", value: "MODEL", help: "add tokens to this model's, and move no id" },
  vocab_size: { type: "number", help: "the final size, special tokens included (8000, or 8000 more)" },
  hard_vocab_limit: { type: "boolean", help: "fail if the corpus does not fill that size" },
  character_coverage: { type: "number", help: "the share of characters that get a piece (0.9995)" },
  byte_fallback: { type: "boolean", help: "spell the other characters in bytes (true, but for word)" },
  max_sentencepiece_length: { type: "number", help: "the most characters in a piece (16)" },
  normalization_rule_name: { type: "string", choices: NORMALIZATIONS, help: "how text is rewritten (nmt_nfkc)" },
  normalization_rule_tsv: { type: "string", value: "FILE", help: "rules of your own: hex code points in and out" },
  lowercase: { type: "boolean", help: "put text in lower case (false, but for wordpiece)" },
  user_defined_symbols: { type: "string", value: "LIST", help: "pieces that are kept whole, parted by commas" },
  user_defined_symbols_file: { type: "string", value: "FILE", help: "the same, one to a line" },
  control_symbols: { type: "string", value: "LIST", help: "further special tokens, parted by commas" },
  control_symbols_file: { type: "string", value: "FILE", help: "the same, one to a line" },
  unk_id: { type: "number", help: "the unknown token's id (0)" },
  bos_id: { type: "number", help: "the start token's id, or -1 for none (1)" },
  eos_id: { type: "number", help: "the end token's id, or -1 for none (2)" },
  pad_id: { type: "number", help: "the padding token's id, or -1 for none (-1)" },
  unk_piece: { type: "string", value: "TEXT", help: "the unknown token (<unk>)" },
  bos_piece: { type: "string", value: "TEXT", help: "the start token (<s>)" },
  eos_piece: { type: "string", value: "TEXT", help: "the end token (</s>)" },
  pad_piece: { type: "string", value: "TEXT", help: "the padding token (<pad>)" },
  split_by_unicode_script: { type: "boolean", help: "let no piece mix scripts (true)" },
  split_digits: { type: "boolean", help: "make each digit a piece" },
  add_dummy_prefix: { type: "boolean", help: "put a space before each line (true)" },
  remove_extra_whitespaces: { type: "boolean", help: "trim spaces, and collapse runs of them (true)" },
  ...(UNLISTED as Record<never, never>),
} as const;

export async function optionsOf(flags: Values<typeof TRAIN_FLAGS>): Promise<TrainOptions> {
  checkUnlisted(flags);
  const model = (flags.model_type ?? "unigram") as TrainOptions["model"] & string;
  const ids = isSentencePiece(model) ? { unk_id: 0, bos_id: 1, eos_id: 2, pad_id: -1, ...flags } : flags;
  const rules = flags.normalization_rule_tsv;
  return {
    model,
    vocabSize: flags.vocab_size ?? 8000,
    characterCoverage: flags.character_coverage,
    byteFallback: flags.byte_fallback,
    maxPieceLength: flags.max_sentencepiece_length,
    normalization: rules ? undefined : (flags.normalization_rule_name as TrainOptions["normalization"]),
    normalizationRules: rules ? await readText(rules) : undefined,
    lowercase: flags.lowercase,
    userDefinedSymbols: await symbols(flags.user_defined_symbols, flags.user_defined_symbols_file),
    specialTokens: await symbols(flags.control_symbols, flags.control_symbols_file),
    unkId: ids.unk_id,
    bosId: ids.bos_id,
    eosId: ids.eos_id,
    padId: ids.pad_id,
    unkToken: flags.unk_piece,
    bosToken: flags.bos_piece,
    eosToken: flags.eos_piece,
    padToken: flags.pad_piece,
    splitByScript: flags.split_by_unicode_script,
    splitDigits: flags.split_digits,
    addDummyPrefix: flags.add_dummy_prefix,
    removeExtraWhitespaces: flags.remove_extra_whitespaces,
  };
}

function checkUnlisted(flags: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(FIXED)) {
    if ((flags[name] ?? value) !== value) throw new UsageError(`only --${name}=${value} is supported`);
  }
  const ignored = NEEDLESS.filter(([name]) => name in flags).map(([name]) => `--${name}`);
  if (ignored.length > 0) report(`ignoring ${ignored.join(", ")}: the whole corpus is used, in one fixed way`);
}

/** Splits a list at its commas, but for those in quotes: `a,"b,c"`. Two quotes there are one. */
export function splitList(list = ""): string[] {
  const fields = list.matchAll(/"((?:[^"]|"")*)"(?=,|$)|[^,]+/g);
  return Array.from(fields, ([plain, quoted]) => quoted?.replaceAll('""', '"') ?? plain);
}

async function symbols(list: string | undefined, file: string | undefined): Promise<string[]> {
  const lines = file ? (await readText(file)).split(/\r?\n/) : [];
  return [...splitList(list), ...lines.filter((line) => line !== "")];
}
