// Checks a call's options, and puts them in a block for the engine. Each option is read once, and nothing reaches the
// engine before all are, so a getter among them may do anything.

import { Block } from "../block.ts";
import { call, writeText } from "../bridge.ts";
import {
  checkBoolean,
  checkChoice,
  checkInteger,
  checkNumber,
  checkOptions,
  checkStrings,
  mustBe,
  typeName,
} from "../check.ts";
import { TokenizerError } from "../errors.ts";
import { Field, Flag, Padding, Side, Truncation } from "../generated/engine.js";
import type { EncodeOptions, LengthOptions, SampleOptions, TextOptions } from "../types.ts";

export const TEXT_OPTIONS = ["addSpecialTokens", "allowedSpecial"] as const;
const ROW_OPTIONS = [
  ...TEXT_OPTIONS,
  "maxLength",
  "truncation",
  "truncationSide",
  "overflow",
  "stride",
  "padding",
  "paddingSide",
  "padToMultipleOf",
  "padToken",
  "sample",
  "isSplitIntoWords",
] as const;
export const ENCODE_OPTIONS = [...ROW_OPTIONS, "pair"] as const;
export const BATCH_OPTIONS = [...ROW_OPTIONS, "pairs", "offsets"] as const;

/** An option's values, each with the variant of the engine's enum that it stands for. */
export type Choices = readonly (readonly [value: unknown, variant: number])[];

const SIDES: Choices = [
  ["left", Side.Left],
  ["right", Side.Right],
];
const TRUNCATIONS: Choices = [
  [false, Truncation.Never],
  ["do_not_truncate", Truncation.Never],
  [true, Truncation.LongestFirst],
  ["longest_first", Truncation.LongestFirst],
  ["only_first", Truncation.OnlyFirst],
  ["only_second", Truncation.OnlySecond],
];
const PADDINGS: Choices = [
  [false, Padding.Never],
  ["do_not_pad", Padding.Never],
  [true, Padding.Longest],
  ["longest", Padding.Longest],
  ["max_length", Padding.MaxLength],
];

/** The variant that the option `name` chooses. */
export function choose(name: string, value: unknown, choices: Choices): number {
  const values = choices.map(([choice]) => choice);
  return choices[checkChoice(name, value, values)][1];
}

export const sideName = (side: Side) => (side === Side.Left ? "left" : "right");

/** The options for how a text's tokens are counted. */
export function textBlock(handle: number, { addSpecialTokens = true, allowedSpecial }: TextOptions): Block {
  const block = new Block(checkBoolean("addSpecialTokens", addSpecialTokens) ? Flag.Template : 0);
  if (allowedSpecial !== undefined) allow(block, handle, allowedSpecial);
  return block;
}

export type RowOptions = TextOptions & LengthOptions & Pick<EncodeOptions, "sample">;

/** The options for making rows. */
export function rowBlock(handle: number, options: RowOptions): Block {
  const block = textBlock(handle, options);
  const { overflow, sample, maxLength, truncation, truncationSide, stride } = options;
  const { padding, paddingSide, padToMultipleOf, padToken } = options;
  if (overflow !== undefined && checkBoolean("overflow", overflow)) block.flags |= Flag.Overflow;
  if (sample !== undefined && sample !== false) setSample(block, sample);
  if (maxLength !== undefined) setLength(block, Field.MaxLength, checkInteger("maxLength", maxLength));
  if (truncation !== undefined) setLength(block, Field.Truncation, choose("truncation", truncation, TRUNCATIONS));
  if (truncationSide !== undefined) {
    setLength(block, Field.TruncationSide, choose("truncationSide", truncationSide, SIDES));
  }
  if (stride !== undefined) setLength(block, Field.Stride, checkInteger("stride", stride));
  if (padding !== undefined) setLength(block, Field.Padding, choose("padding", padding, PADDINGS));
  if (paddingSide !== undefined) setLength(block, Field.PaddingSide, choose("paddingSide", paddingSide, SIDES));
  if (padToMultipleOf !== undefined) {
    setLength(block, Field.PadToMultipleOf, checkInteger("padToMultipleOf", padToMultipleOf, 1));
  }
  if (padToken !== undefined) setLength(block, Field.PadId, padId(handle, padToken));
  return block;
}

function setLength(block: Block, field: Field, value: number): void {
  block.flags |= Flag.Lengths;
  block.set(field, value);
}

function allow(block: Block, handle: number, allowed: NonNullable<TextOptions["allowedSpecial"]>): void {
  if (allowed === "all" || allowed === "none") {
    block.flags |= allowed === "all" ? Flag.AllowAll : Flag.AllowNone;
    return;
  }
  if (!Array.isArray(allowed) && typeName(allowed) !== "Set") {
    throw mustBe("allowedSpecial", '"all", "none" or a list of tokens', allowed);
  }
  const ids = checkStrings("allowedSpecial", [...allowed]).map((token) => idOf(handle, "allowedSpecial", token));
  block.setList(Field.Allowed, ids);
}

function setSample(block: Block, sample: true | SampleOptions): void {
  if (sample !== true && typeName(sample) !== "Object") throw mustBe("sample", "true, false or an object", sample);
  const options = checkOptions(sample === true ? undefined : sample, ["seed", "alpha", "dropout"]);
  const { seed = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER), alpha, dropout } = options;
  checkInteger("sample.seed", seed, 0, Number.MAX_SAFE_INTEGER);
  block.flags |= Flag.Sample;
  block.setList(Field.Seed, [seed >>> 0, Math.floor(seed / 2 ** 32)]);
  if (alpha !== undefined) block.setFraction(Field.Alpha, checkNumber("sample.alpha", alpha, 0, 1000));
  if (dropout !== undefined) block.setFraction(Field.Dropout, checkNumber("sample.dropout", dropout, 0, 1));
}

function padId(handle: number, token: NonNullable<LengthOptions["padToken"]>): number {
  if (typeof token === "string") return idOf(handle, "padToken", token);
  checkInteger("padToken", token);
  if (call((engine) => engine.idToToken(handle, token)) === undefined) {
    throw mustBe("padToken", "in the vocabulary", token);
  }
  return token;
}

function idOf(handle: number, option: string, token: string): number {
  const id = call((engine) => engine.tokenToId(handle, writeText(token)));
  if (id !== undefined) return id;
  const problem = `${option} names ${JSON.stringify(token)}, which is not in the vocabulary`;
  const details = { option, namesOption: true };
  throw new TokenizerError("INVALID_ARGUMENT", `${problem}; check its spelling, or add it with addTokens`, details);
}
