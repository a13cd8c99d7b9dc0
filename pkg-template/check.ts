// Checks of what callers pass in. Each gives back the value with its type, or throws.

import { TokenizerError } from "./errors.ts";

/** The largest count that the engine takes. */
const MAX_INTEGER = 2 ** 31 - 1;

/** The built-in type of an object, such as `Uint8Array`, whichever realm made it. */
export function typeName(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** A value in a few words, for a message. */
function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (Object(value) !== value) return String(value);
  const type = typeName(value);
  return `${/^[AEIO]/.test(type) ? "an" : "a"} ${type}`;
}

/** The refusal of a value: "`name` must be `wanted`, not `value`". */
export function mustBe(name: string, wanted: string, value: unknown): TokenizerError {
  return new TokenizerError("INVALID_ARGUMENT", `${name} must be ${wanted}, not ${describe(value)}`);
}

export function checkString(name: string, value: unknown): string {
  if (typeof value !== "string") throw mustBe(name, "a string", value);
  return value;
}

/** A string, or bytes that are to be UTF-8. */
export function checkText(name: string, value: unknown): string | Uint8Array {
  if (typeof value === "string" || (ArrayBuffer.isView(value) && typeName(value) === "Uint8Array")) {
    return value as string | Uint8Array;
  }
  throw mustBe(name, "a string or a Uint8Array of UTF-8", value);
}

export function checkStrings(name: string, value: unknown): readonly string[] {
  if (!Array.isArray(value)) throw mustBe(name, "an array of strings", value);
  const stray = value.findIndex((item) => typeof item !== "string");
  if (stray >= 0) throw mustBe(`${name}[${stray}]`, "a string", value[stray]);
  return value;
}

function checkWords(name: string, value: unknown): readonly unknown[] {
  if (!Array.isArray(value)) throw mustBe(name, "an array of arrays of words", value);
  for (let i = 0; i < value.length; i++) checkStrings(`${name}[${i}]`, value[i]);
  return value;
}

/** Checks the texts of a batch, and their pairs if they have any. */
export function checkTexts(texts: readonly unknown[], pairs?: readonly unknown[], isSplitIntoWords = false): void {
  const check = checkBoolean("isSplitIntoWords", isSplitIntoWords) ? checkWords : checkStrings;
  check("texts", texts);
  if (pairs !== undefined && check("pairs", pairs).length !== texts.length) {
    const problem = `there are ${texts.length} texts and ${pairs.length} pairs`;
    throw new TokenizerError("INVALID_ARGUMENT", `${problem}; pass one pair for each text`);
  }
}

export function checkBoolean(name: string, value: unknown): boolean {
  if (typeof value !== "boolean") throw mustBe(name, "true or false", value);
  return value;
}

export function checkInteger(name: string, value: unknown, min = 0, max = MAX_INTEGER): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= min && value <= max) return value;
  throw mustBe(name, `a whole number from ${min} to ${max}`, value);
}

export function checkNumber(name: string, value: unknown, min: number, max: number): number {
  if (typeof value === "number" && value >= min && value <= max) return value;
  throw mustBe(name, `a number from ${min} to ${max}`, value);
}

/** Gives the place of `value` among `choices`. */
export function checkChoice(name: string, value: unknown, choices: readonly unknown[]): number {
  const index = choices.indexOf(value);
  if (index < 0) throw mustBe(name, `one of ${choices.map(describe).join(", ")}`, value);
  return index;
}

/** Options of other libraries, whose counterparts here are not just the same words in camelCase. */
const COUNTERPARTS = new Map([
  ["textpair", ["pair", "pairs"]],
  ["returnoverflowingtokens", ["overflow"]],
  ["returnoffsetsmapping", ["offsets"]],
  ["ispretokenized", ["isSplitIntoWords"]],
  ["pair", ["pairs"]],
  ["pairs", ["pair"]],
]);

const fold = (name: string) => name.replace(/[_-]/g, "").toLowerCase();

function unknownOption(name: string, known: readonly string[]): TokenizerError {
  const folded = fold(name);
  const meant = known.find((option) => fold(option) === folded || COUNTERPARTS.get(folded)?.includes(option));
  const advice = meant ? `did you mean "${meant}"?` : `this call takes ${known.join(", ")}`;
  return new TokenizerError("INVALID_ARGUMENT", `unknown option ${describe(name)}; ${advice}`);
}

/** Refuses anything but an object whose keys are all `known`. Left out, the options are empty. */
export function checkOptions<T extends object>(
  options: T | undefined,
  known: readonly (keyof T & string)[],
): Partial<T> {
  if (options === undefined) return {};
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw mustBe("options", "an object", options);
  }
  for (const name in options) {
    if (!known.includes(name)) throw unknownOption(name, known);
  }
  return options;
}
