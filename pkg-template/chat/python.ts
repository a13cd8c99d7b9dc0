// Templates are written against Python's strings, and the Jinja library uses JavaScript's. It would print `True` as
// `true`, and ignores the argument of `lstrip("\n")`, which costs an answer its indentation.

import { call, isLiteral, literal, methodOf, type Node } from "./syntax.ts";

/** How the library holds a value. A function gets its arguments bare, but their items like this. */
interface Item {
  type?: string;
  value: unknown;
}

const STATEMENTS = ["If", "For", "Set", "Macro", "Break", "Continue", "Comment", "FilterStatement", "CallStatement"];
const ESCAPES: Record<string, string> = { "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** What Python does not print, but for the private characters that sign markers. */
const ESCAPED = /[\\\p{Cc}\p{Cf}\p{Cs}\p{Cn}]|(?! )\p{Z}/gu;

function escapeCharacter(c: string): string {
  const hex = (c.codePointAt(0) ?? 0).toString(16);
  const [prefix, digits] = hex.length <= 2 ? ["x", 2] : hex.length <= 4 ? ["u", 4] : ["U", 8];
  return ESCAPES[c] ?? `\\${prefix}${hex.padStart(digits, "0")}`;
}

function repr(item: Item): string {
  const { value } = item;
  if (typeof value !== "string") return str(item);
  const quote = value.includes("'") && !value.includes('"') ? '"' : "'";
  return quote + value.replace(ESCAPED, escapeCharacter).replaceAll(quote, `\\${quote}`) + quote;
}

function str({ type, value }: Item): string {
  if (type === "NullValue") return "None";
  if (type === "FloatValue" && Number.isInteger(value)) return `${value}.0`;
  if (typeof value === "boolean") return value ? "True" : "False";
  if (value instanceof Map) {
    return `{${Array.from(value, ([key, item]) => `${repr({ value: key })}: ${repr(item)}`).join(", ")}}`;
  }
  if (!Array.isArray(value)) return String(value ?? "");
  // Python would put the source code of the list into the prompt, which no caller means.
  if (value.some((item: Item) => item.value instanceof Map && item.value.get("type")?.value === "text")) {
    throw new Error("it expects text where it was given a list of parts");
  }
  return `[${value.map(repr).join(", ")}]`;
}

const isSpace = (c: string) => /\p{White_Space}/u.test(c) || (c >= "\x1c" && c <= "\x1f");

export function strip(method: string, text: string, characters?: string): string {
  const goes = (at: number) => characters?.includes(text.charAt(at)) ?? isSpace(text.charAt(at));
  let [start, end] = [0, text.length];
  while (method !== "rstrip" && start < end && goes(start)) start++;
  while (method !== "lstrip" && start < end && goes(end - 1)) end--;
  return text.slice(start, end);
}

function toPlain({ type, value }: Item): unknown {
  if (Array.isArray(value)) return value.map(toPlain);
  if (value instanceof Map) return Object.fromEntries(Array.from(value, ([key, item]) => [key, toPlain(item)]));
  return type === "NullValue" ? null : value;
}

/** `dict(other, key=value)`, which the library lacks. */
const dict = (...parts: Map<string, Item>[]) => toPlain({ value: new Map(parts.flatMap((part) => [...part])) });

/** Python's functions, for templates and for `asPython`. No template can spell a name that has a space. */
export const PYTHON = { dict, "python str": ([item]: [Item]) => str(item), "python strip": strip };

const printed = (node: Node): Node =>
  isLiteral(node) || STATEMENTS.includes(node.type)
    ? node
    : call("python str", { type: "ArrayLiteral", value: [node] });

/** For `rewrite`: prints and strips as Python does. */
export function asPython(node: Node): Node {
  for (const block of ["body", "alternate", "defaultBlock"]) {
    if (Array.isArray(node[block])) node[block] = node[block].map(printed);
  }
  const { filter, operand, callee, left, right, args = [] } = node;
  const [filterName, method] = [(filter?.callee ?? filter)?.value, methodOf(node)];
  if (operand && filterName === "string") return printed(operand);
  if (operand && filterName === "trim")
    return call("python strip", literal("strip"), printed(operand), ...(filter?.args ?? []));
  if (callee?.object && (method === "strip" || method === "lstrip" || method === "rstrip")) {
    return call("python strip", literal(method), printed(callee.object), ...args);
  }
  if (left && right && node.operator?.value === "~") return { ...node, left: printed(left), right: printed(right) };
  return node;
}
