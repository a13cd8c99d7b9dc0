// Tells the markers that a template wrote from those that its input spelled.
//
// Jinja returns one flat string. So the template is rendered a second time with the markers in its own text *signed*:
// spelled, character for character, in a private alphabet that is first wiped from the input. Only a marker that comes
// out signed counts. Signing the template, rather than disguising the messages, leaves no way round: however the
// template splits, joins or serialises its input, the result is unsigned. It also lets the template read the messages
// as they are, as Qwen's does to find `</think>`.

import { type Chat, isObject } from "./conversation.ts";
import type { Markers } from "./markers.ts";
import { call, isLiteral, literal, methodOf, type Node, name } from "./syntax.ts";

/** The private use area, in which the last character is kept to stand for all of them in the input. */
const PRIVATE = /[\ue000-\uf8ff]/g;
const SIGNED_RUN = /[\ue000-\uf8fe]+/g;
const FIRST_SIGN = 0xe000;
const WIPED = "\uf8ff";

const COMPARISONS: unknown[] = ["==", "!=", "in", "not in"];
const USUAL_ROLES = ["system", "user", "assistant", "tool"];

const wipe = (text: string) => text.replace(PRIVATE, WIPED);

function wipeAll<T>(value: T): T {
  if (typeof value === "string") return wipe(value) as T;
  if (Array.isArray(value)) return value.map(wipeAll) as T;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [wipe(key), wipeAll(item)])) as T;
}

/** `node` without signatures, if it may be a string that the template made. */
function unsigned(node: Node): Node {
  if (node.type === "ArrayLiteral" || node.type === "TupleLiteral") {
    return { ...node, value: (node.value as Node[]).map(unsigned) };
  }
  if (!["StringLiteral", "Identifier", "MemberExpression", "Ternary"].includes(node.type)) return node;
  const condition = { type: "TestExpression", operand: node, negate: false, test: name("string") };
  return { type: "Ternary", condition, trueExpr: call("signed unsign", node), falseExpr: node };
}

/** Makes a comparison or a search blind to signatures, so that both renderings take the same course. */
function ignoreSignatures(node: Node): Node {
  const { left, right, callee, filter } = node;
  if (left && right && COMPARISONS.includes(node.operator?.value)) {
    return { ...node, left: unsigned(left), right: unsigned(right) };
  }
  const method = filter?.callee?.value ?? methodOf(node);
  const [text, args = []] = [callee?.object ?? node.operand, (filter ?? node).args];
  if (!text || args.length === 0 || args.some(({ type }) => type === "KeywordArgumentExpression")) return node;
  if (method === "split" || method === "replace") return call(`signed ${method}`, text, ...args);
  if (callee && (method === "startswith" || method === "endswith")) {
    return { ...node, callee: { ...callee, object: call("signed unsign", text) }, args: args.map(unsigned) };
  }
  return node;
}

export class Signer {
  readonly #markers: Markers;
  readonly #literals: readonly string[];
  /** The UTF-16 units of the markers, each of which is signed by its place here. */
  readonly #alphabet: string[];
  /** Beginnings of markers that a role completes: the `<|` of `'<|' + role + '|>'`. The longest is first. */
  readonly #openings: string[];

  constructor(markers: Markers, literals: readonly string[]) {
    const spellings = [...markers.ids.keys()];
    const bracketed = spellings.filter((marker) => /^[<[]/.test(marker));
    const beginnings = new Set(bracketed.flatMap((marker) => marker.split("").map((_, i) => marker.slice(0, i + 1))));
    const endings = literals.flatMap((text) => text.match(/[<[][^<[]*$/) ?? []);
    this.#markers = markers;
    this.#literals = literals.filter(Boolean);
    this.#alphabet = [...new Set(spellings.join("").split(""))].slice(0, WIPED.charCodeAt(0) - FIRST_SIGN);
    this.#openings = [...new Set(endings)].filter((text) => beginnings.has(text)).sort((a, b) => b.length - a.length);
  }

  /** `text` with each marker signed, and the opening of one at its end. */
  #sign(text: string): string {
    const pieces = this.#markers.split(text);
    const last = pieces.pop() ?? "";
    const opening = this.#openings.find((opening) => last.endsWith(opening)) ?? "";
    pieces.push(last.slice(0, last.length - opening.length), opening);
    const signUnit = (unit: string) => String.fromCharCode(FIRST_SIGN + this.#alphabet.indexOf(unit));
    return pieces.map((piece, i) => (i % 2 === 0 ? wipe(piece) : piece.split("").map(signUnit).join(""))).join("");
  }

  #unsign(text: string): string {
    return wipe(text.replace(PRIVATE, (sign) => this.#alphabet[sign.charCodeAt(0) - FIRST_SIGN] ?? sign));
  }

  /** Python's `split`, which finds `separator` whether or not either is signed. */
  #split(text: string, separator: string | null, limit = -1): string[] {
    if (!separator) return text.split(/\s+/).filter(Boolean);
    const [haystack, needle] = [this.#unsign(text), this.#unsign(separator)];
    const pieces: string[] = [];
    let start = 0;
    for (let at = haystack.indexOf(needle); at >= 0 && pieces.length !== limit; at = haystack.indexOf(needle, start)) {
      pieces.push(text.slice(start, at));
      start = at + needle.length;
    }
    return [...pieces, text.slice(start)];
  }

  /** For `rewrite`: signs what a template writes. */
  signNode(node: Node): Node {
    return isLiteral(node) ? literal(this.#sign(node.value)) : ignoreSignatures(node);
  }

  /** What to render a signed template with. */
  signChat(chat: Chat): Chat {
    const wiped = wipeAll(chat);
    const tokens = Object.entries(chat.tokens).map(([name, token]) => [name, this.#sign(token)]);
    const functions = {
      "signed unsign": (text: string) => this.#unsign(text),
      "signed split": this.#split.bind(this),
      "signed replace": (text: string, old: string, fresh: string, limit?: number) =>
        this.#split(text, old, limit).join(fresh),
    };
    return { ...wiped, tokens: Object.fromEntries(tokens), variables: { ...wiped.variables, ...functions } };
  }

  /** `text` in pieces, with the markers that are `signed` at the odd places. Nothing, if the two renderings differ. */
  verify(text: string, signed: string, roles: readonly string[]): string[] | undefined {
    if (this.#unsign(signed) !== wipe(text)) return undefined;
    const known = [...new Set([...USUAL_ROLES, ...roles])];
    const pieces: string[] = [];
    let copied = 0;
    for (const { index, 0: run } of signed.matchAll(SIGNED_RUN)) {
      let at = index;
      for (const written of this.#markers.split(text.slice(index, index + run.length))) {
        const marker = this.#complete(written, text, at, known);
        if (marker && at >= copied) {
          pieces.push(text.slice(copied, at), marker);
          copied = at + marker.length;
        }
        at += written.length;
      }
    }
    return [...pieces, text.slice(copied)];
  }

  /** The marker at `at` in `text` that starts with `written`. Of the input, only a role may supply any of the rest. */
  #complete(written: string, text: string, at: number, roles: readonly string[]): string | undefined {
    if (this.#markers.ids.has(written)) return written;
    const marker = this.#openings.includes(written) ? this.#markers.at(text, at) : undefined;
    const rest = marker?.slice(written.length) ?? "";
    const closes = (role: string) => this.#literals.some((literal) => literal.startsWith(rest.slice(role.length)));
    return roles.some((role) => rest.toLowerCase().startsWith(role.toLowerCase()) && closes(role)) ? marker : undefined;
  }
}
