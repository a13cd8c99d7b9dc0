// Checks a call's options, and passes them to the engine as `flags` and stored values.

import { call, engine } from "../bridge.ts";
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
import { Flag } from "../generated/engine.js";
import type { BatchOptions, EncodeOptions, LengthOptions, SampleOptions, TextOptions } from "../types.ts";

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
] as const;
export const ENCODE_OPTIONS = [...ROW_OPTIONS, "pair"] as const;
export const BATCH_OPTIONS = [...ROW_OPTIONS, "pairs", "offsets"] as const;

// The engine knows each choice by its place here.
export const SIDES = ["left", "right"] as const;
const TRUNCATIONS = [false, "do_not_truncate", true, "longest_first", "only_first", "only_second"];
const PADDINGS = [false, "do_not_pad", true, "longest", "max_length"];

/** The flags for how a text's tokens are counted. */
export function textFlags(handle: number, { addSpecialTokens = true, allowedSpecial }: TextOptions): number {
  const flags = checkBoolean("addSpecialTokens", addSpecialTokens) ? Flag.Template : 0;
  return allowedSpecial === undefined ? flags : flags | allow(handle, allowedSpecial);
}

/** The flags for making rows. */
export function rowFlags(handle: number, options: EncodeOptions | BatchOptions): number {
  let flags = textFlags(handle, options);
  const { overflow, sample } = options;
  if (overflow !== undefined && checkBoolean("overflow", overflow)) flags |= Flag.Overflow;
  if (sample !== undefined && sample !== false) flags |= storeSample(sample);
  return hasLengths(options) ? flags | storeLengths(handle, options) : flags;
}

function hasLengths(options: LengthOptions): boolean {
  return (
    options.maxLength !== undefined ||
    options.truncation !== undefined ||
    options.truncationSide !== undefined ||
    options.stride !== undefined ||
    options.padding !== undefined ||
    options.paddingSide !== undefined ||
    options.padToMultipleOf !== undefined ||
    options.padToken !== undefined
  );
}

function allow(handle: number, allowed: NonNullable<TextOptions["allowedSpecial"]>): number {
  if (allowed === "all") return Flag.AllowAll;
  if (allowed !== "none" && !Array.isArray(allowed) && typeName(allowed) !== "Set") {
    throw mustBe("allowedSpecial", '"all", "none" or a list of tokens', allowed);
  }
  const tokens = allowed === "none" ? [] : checkStrings("allowedSpecial", [...allowed]);
  engine().storeAllowed(Uint32Array.from(tokens, (token) => idOf(handle, "allowedSpecial", token)));
  return Flag.AllowListed;
}

function storeSample(sample: true | SampleOptions): number {
  if (sample !== true && typeName(sample) !== "Object") throw mustBe("sample", "true, false or an object", sample);
  const options = checkOptions(sample === true ? undefined : sample, ["seed", "alpha", "dropout"]);
  const { seed = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER), alpha, dropout } = options;
  engine().storeSample(
    checkInteger("sample.seed", seed, 0, Number.MAX_SAFE_INTEGER),
    alpha === undefined ? undefined : checkNumber("sample.alpha", alpha, 0, 1000),
    dropout === undefined ? undefined : checkNumber("sample.dropout", dropout, 0, 1),
  );
  return Flag.Sample;
}

function storeLengths(handle: number, options: LengthOptions): number {
  const integer = (name: keyof LengthOptions, min: number) =>
    options[name] === undefined ? undefined : checkInteger(name, options[name], min);
  const choice = (name: keyof LengthOptions, choices: readonly unknown[]) =>
    options[name] === undefined ? undefined : checkChoice(name, options[name], choices);
  engine().storeLengths(
    integer("maxLength", 0),
    choice("truncation", TRUNCATIONS),
    choice("truncationSide", SIDES),
    integer("stride", 0),
    choice("padding", PADDINGS),
    choice("paddingSide", SIDES),
    integer("padToMultipleOf", 1),
    options.padToken === undefined ? undefined : padId(handle, options.padToken),
  );
  return Flag.Lengths;
}

function padId(handle: number, token: string | number): number {
  if (typeof token === "string") return idOf(handle, "padToken", token);
  if (engine().idToToken(handle, checkInteger("padToken", token)) === undefined) {
    throw mustBe("padToken", "in the vocabulary", token);
  }
  return token;
}

function idOf(handle: number, option: string, token: string): number {
  const id = call((engine) => engine.tokenToId(handle, token));
  if (id !== undefined) return id;
  const problem = `${option} names ${JSON.stringify(token)}, which is not in the vocabulary`;
  throw new TokenizerError("INVALID_ARGUMENT", `${problem}; check its spelling, or add it with addTokens`);
}
