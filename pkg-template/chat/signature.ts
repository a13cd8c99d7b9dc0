// Tells the markers that a template wrote from those that its input spelled.
//
// Jinja returns one flat string. So the template is rendered a second time with a secret around each marker in its own
// text, and only a marker between two secrets counts. Signing the template, rather than disguising the messages, leaves
// no way round: however the template splits, joins or serialises its input, the result is unsigned. It also lets the
// template read the messages as they are, as Qwen's does to find `</think>`.

import type { Markers } from "./markers.ts";
import { call, isLiteral, literal, methodOf, type Node, name } from "./syntax.ts";

const COMPARISONS: unknown[] = ["==", "!=", "in", "not in"];
const SEARCHES: unknown[] = ["split", "startswith", "endswith", "replace"];
const USUAL_ROLES = ["system", "user", "assistant", "tool"];

let secret: string | undefined;

/** Digits, which no change of case and no escaping alters. They never reach the caller. */
export function theSecret(): string {
  secret ??= crypto.getRandomValues(new Uint32Array(4)).join("");
  return secret;
}

export const unsign = (text: string): string => text.replaceAll(theSecret(), "");

/** The functions that signed templates call. */
export const SIGNING = { "without signature": unsign };

/** What a template compares or searches for is not written, and has to match unsigned input. */
function unsigned(node: Node): Node {
  if (isLiteral(node)) return literal(unsign(node.value));
  if (node.type === "ArrayLiteral" || node.type === "TupleLiteral") {
    return { ...node, value: (node.value as Node[]).map(unsigned) };
  }
  if (node.type !== "Identifier" && node.type !== "MemberExpression") return node;
  const condition = { type: "TestExpression", operand: node, negate: false, test: name("string") };
  return { type: "Ternary", condition, trueExpr: call("without signature", node), falseExpr: node };
}

export class Signer {
  readonly #markers: Markers;
  /** Beginnings of markers that a role completes: the `<|` of `'<|' + role + '|>'`. Each leads to its markers. */
  readonly #openings = new Map<string, string[]>();
  readonly #literals: readonly string[];

  constructor(markers: Markers, literals: readonly string[]) {
    this.#markers = markers;
    this.#literals = literals.filter(Boolean);
    for (const marker of markers.ids.keys()) {
      for (let length = 1; length < marker.length; length++) {
        const opening = marker.slice(0, length);
        if (this.#openings.has(opening) || this.#literals.some((text) => text.endsWith(opening))) {
          this.#openings.set(opening, [...(this.#openings.get(opening) ?? []), marker]);
        }
      }
    }
  }

  /** `text` with the secret around each marker, and around the opening of one at its end. */
  sign(text: string): string {
    const pieces = this.#markers.split(text);
    const last = pieces.pop() ?? "";
    const endings = [...this.#openings.keys()].filter((opening) => last.endsWith(opening));
    const [opening] = endings.sort((a, b) => b.length - a.length);
    return [...pieces, ...(opening ? [last.slice(0, -opening.length), opening, ""] : [last])].join(theSecret());
  }

  /** For `rewrite`: signs what a template writes. */
  signNode(node: Node): Node {
    if (isLiteral(node)) return literal(this.sign(node.value));
    if (node.left && node.right && COMPARISONS.includes(node.operator?.value)) {
      return { ...node, left: unsigned(node.left), right: unsigned(node.right) };
    }
    const [sought, ...others] = node.args ?? [];
    if (sought && SEARCHES.includes(methodOf(node) ?? node.callee?.value)) {
      return { ...node, args: [unsigned(sought), ...others] };
    }
    return node;
  }

  /** A signed rendering in pieces, with the markers that the template wrote at the odd places. */
  verify(signed: string, roles: readonly string[]): string[] {
    const parts = signed.split(theSecret());
    const known = [...new Set([...USUAL_ROLES, ...roles])];
    const pieces = [parts[0] ?? ""];
    for (let i = 1; i < parts.length; i += 2) {
      const [written = "", after = ""] = parts.slice(i, i + 2);
      const marker = this.#complete(written, after, known);
      if (marker) pieces.push(marker, after.slice(marker.length - written.length));
      else pieces[pieces.length - 1] += written + after;
    }
    return pieces;
  }

  /** The marker that starts with `written`. Of the input, only a role may supply any of the rest. */
  #complete(written: string, after: string, roles: readonly string[]): string | undefined {
    if (this.#markers.ids.has(written)) return written;
    return this.#openings.get(written)?.find((marker) => {
      const rest = marker.slice(written.length);
      const closes = (role: string) => this.#literals.some((text) => text.startsWith(rest.slice(role.length)));
      const spells = (role: string) => rest.toLowerCase().startsWith(role.toLowerCase()) && closes(role);
      return after.startsWith(rest) && roles.some(spells);
    });
  }
}
