// Edits of a parsed template. The Jinja library exports no types for its tree, so these are the fields that we use.

import type { Template } from "@huggingface/jinja";

export interface Node {
  type: string;
  value?: unknown;
  operator?: { value: string };
  left?: Node;
  right?: Node;
  operand?: Node;
  filter?: Node;
  callee?: Node;
  args?: Node[];
  object?: Node;
  property?: Node;
  [field: string]: unknown;
}

export const literal = (value: string): Node => ({ type: "StringLiteral", value });
export const name = (value: string): Node => ({ type: "Identifier", value });
export const call = (callee: string, ...args: Node[]): Node => ({ type: "CallExpression", callee: name(callee), args });

export const isLiteral = (node: Node): node is Node & { value: string } => node.type === "StringLiteral";

/** The name of the method that `node` calls, as in `text.split(…)`. */
export const methodOf = (node: Node): unknown => node.callee?.property?.value;

/** Replaces each node of the template with what `change` makes of it, children before their parent. */
export function rewrite(template: Template, change: (node: Node) => Node): void {
  const visit = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(visit);
    if (value instanceof Map) return new Map([...value].map(([key, item]) => [key, visit(item)]));
    if (typeof value !== "object" || value === null) return value;
    const node = value as Node;
    for (const field of Object.keys(node)) node[field] = visit(node[field]);
    return change(node);
  };
  visit(template.parsed);
}
