// Reading objects whose shapes only their makers know.

import { mustBe, typeName } from "../check.ts";
import { TokenizerError } from "../errors.ts";

export type Fields = Record<string, unknown>;

export const isObject = (value: unknown): value is Fields => typeName(value) === "Object";
export const fieldsOf = (value: unknown): Fields => (isObject(value) ? value : {});
export const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export function checkObjects(name: string, value: unknown): Fields[] {
  if (!Array.isArray(value)) throw mustBe(name, "an array of objects", value);
  const stray = value.findIndex((item) => !isObject(item));
  if (stray >= 0) throw mustBe(`${name}[${stray}]`, "an object", value[stray]);
  return value;
}

export function toJson(name: string, value: unknown): string {
  try {
    return JSON.stringify(value) ?? "";
  } catch (cause) {
    throw new TokenizerError("INVALID_ARGUMENT", `${name} cannot be written as JSON (${cause})`, { cause });
  }
}

/** A string as it is, and any other value as JSON. */
export const toText = (name: string, value: unknown) =>
  typeof value === "string" ? value : toJson(name, value ?? undefined);

export const sum = <T>(items: readonly T[], count: (item: T) => number) =>
  items.reduce((total, item) => total + count(item), 0);
