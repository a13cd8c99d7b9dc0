// Templates are written against Python's strings. The Jinja library strips as JavaScript does: it ignores the argument
// of `lstrip("\n")`, which would cost an answer its indentation, and has another idea of whitespace.

import { call, literal, methodOf, type Node } from "./syntax.ts";

const isSpace = (c: string) => /\p{White_Space}/u.test(c) || (c >= "\x1c" && c <= "\x1f");

export function strip(method: string, value: unknown, characters?: string | null): string {
  if (Object(value) === value) throw new Error(`it expects text where it was given a list or an object`);
  const text = value === null ? "None" : String(value ?? "");
  const goes = (at: number) => characters?.includes(text.charAt(at)) ?? isSpace(text.charAt(at));
  let [start, end] = [0, text.length];
  while (method !== "rstrip" && start < end && goes(start)) start++;
  while (method !== "lstrip" && start < end && goes(end - 1)) end--;
  return text.slice(start, end);
}

/** The functions that `stripAsPython` calls. No template can spell their names. */
export const PYTHON = { "python strip": strip };

export function stripAsPython(node: Node): Node {
  const { filter, operand, callee, args = [] } = node;
  if (operand && filter && (filter.callee ?? filter).value === "trim") {
    return call("python strip", literal("strip"), operand, ...(filter.args ?? []));
  }
  const method = methodOf(node);
  if (callee?.object && (method === "strip" || method === "lstrip" || method === "rstrip")) {
    return call("python strip", literal(method), callee.object, ...args);
  }
  return node;
}
