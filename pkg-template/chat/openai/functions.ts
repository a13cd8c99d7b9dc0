// OpenAI's models see their tools as TypeScript. For gpt-oss the harmony library defines how. The hosted models'
// rendering is not published, but one that is nearly the same gives the counts that the API reports.

import { TokenizerError } from "../../errors.ts";
import { type Fields, fieldsOf, isObject, itemsOf, toJson, toText } from "../fields.ts";

/** Schemas inside one another. */
const MAX_DEPTH = 64;

const comment = (indent: string, text: unknown) => (typeof text === "string" ? `${indent}// ${text}\n` : "");
const union = (types: string[]) => types.join(" | ");
const json = (value: unknown) => toJson("tools", value);

/** Writes the parameters of one function. */
class Parameters {
  readonly #root: Fields;
  readonly #isHarmony: boolean;
  /** Each definition is written out once, since it may refer to itself. */
  readonly #written = new Set<string>();
  #depth = 0;

  constructor(root: Fields, isHarmony: boolean) {
    this.#root = root;
    this.#isHarmony = isHarmony;
  }

  type(given: unknown, indent: string): string {
    if (++this.#depth > MAX_DEPTH) {
      throw new TokenizerError("LIMIT_EXCEEDED", `a tool's schema is nested more than ${MAX_DEPTH} deep`);
    }
    const schema = fieldsOf(given);
    const type = (this.#isHarmony ? undefined : this.#hostedType(schema, indent)) ?? this.#harmonyType(schema, indent);
    this.#depth--;
    return type;
  }

  #harmonyType(schema: Fields, indent: string): string {
    const { type, oneOf, items } = schema;
    if (Array.isArray(oneOf)) return oneOf.map((variant) => `\n${this.#variant(fieldsOf(variant), indent)}`).join("");
    if (type === "object") return this.#object(schema, indent);
    if (type === "array") return items ? `${this.type(items, indent)}[]` : this.#isHarmony ? "Array<any>" : "any[]";
    const choices = itemsOf(schema.enum).filter((choice) => typeof choice === "string");
    if (type === "string" && choices.length > 0) return union(choices.map((choice) => `"${choice}"`));
    const isKnown = Array.isArray(type) || ["string", "number", "integer", "boolean"].includes(type as string);
    return isKnown ? union([type].flat().map((name) => (name === "integer" ? "number" : String(name)))) : "any";
  }

  /** What harmony writes as `any`, but the hosted models are known to follow. */
  #hostedType(schema: Fields, indent: string): string | undefined {
    const { $ref, type, anyOf = schema.allOf } = schema;
    const choices = "const" in schema ? [schema.const] : itemsOf(schema.enum);
    if (choices.length > 0) return union(choices.map(json));
    if (typeof $ref === "string") return this.#reference($ref, indent);
    if (Array.isArray(anyOf)) {
      const own = schema.properties ? [this.#object(schema, indent)] : [];
      return union([...own, ...anyOf.map((variant) => this.#described(variant, indent))]);
    }
    if (Array.isArray(type)) return union(type.map((one) => this.type({ ...schema, type: one }, indent)));
    const tuple = schema.prefixItems ?? schema.items;
    if (Array.isArray(tuple)) return `[${tuple.map((item) => this.#described(item, indent)).join(", ")}]`;
    if (isObject(tuple)) return `${this.#described(tuple, indent)}[]`;
    if (schema.properties) return this.#object(schema, indent);
    const values = schema.additionalProperties;
    if (isObject(values)) return `Record<string, ${this.#described(values, indent)}>`;
    return type === "null" ? type : undefined;
  }

  /** A type that has no property above it to carry its description. */
  #described(schema: unknown, indent: string): string {
    return comment("", fieldsOf(schema).description) + this.type(schema, indent);
  }

  #reference(pointer: string, indent: string): string {
    const keys = pointer.split("/").slice(1);
    if (this.#written.has(pointer) || keys.length === 0) return keys.at(-1) ?? "any";
    this.#written.add(pointer);
    const unescaped = keys.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
    return this.#described(
      unescaped.reduce((schema, key) => fieldsOf(schema[key]), this.#root),
      indent,
    );
  }

  #object(schema: Fields, indent: string): string {
    const required = new Set(itemsOf(schema.required));
    const properties = Object.entries(fieldsOf(schema.properties)).map(([name, property]) =>
      this.#property(`${name}${required.has(name) ? "" : "?"}:`, fieldsOf(property), indent),
    );
    if (this.#isHarmony) return `${comment(indent, schema.description)}{\n${properties.join("")}${indent}}`;
    return `{\n${properties.join("")}${indent.slice(2)}}`;
  }

  #property(name: string, schema: Fields, indent: string): string {
    const { title, description, oneOf } = schema;
    const heading = typeof title === "string" ? `${comment(indent, title)}${indent}//\n` : "";
    const examples = itemsOf(schema.examples);
    const quoted = examples.map((example) => (typeof example === "string" ? comment(indent, `- "${example}"`) : ""));
    const sampler = examples.length > 0 ? comment(indent, "Examples:") + quoted.join("") : "";
    const fallback = defaultOf(schema);
    if (!Array.isArray(oneOf)) {
      const type = this.#nullable(schema, indent + (this.#isHarmony ? "    " : "  "));
      return `${heading}${comment(indent, description)}${sampler}${indent}${name} ${type},${fallback ? ` // ${fallback}` : ""}\n`;
    }
    // The property's description stands for its first variant's, and is left out if they are the same.
    const above = description === fieldsOf(oneOf[0]).description ? "" : comment(indent, description);
    const variants = oneOf.map(fieldsOf).map((variant, i) => {
      const isSaid = variant.description === description || (i === 0 && above !== "");
      return `${this.#variant(variant, indent, isSaid && this.#isHarmony)}\n`;
    });
    return `${heading}${sampler}${above}${comment(indent, fallback)}${indent}${name}\n${variants.join("")}${indent},\n`;
  }

  #variant(schema: Fields, indent: string, isUndescribed = false): string {
    const notes = [isUndescribed ? undefined : schema.description, defaultOf(schema)].filter((note) => note != null);
    return `${indent} | ${this.#nullable(schema, `${indent}   `)}${notes.length > 0 ? ` // ${notes.join(" ")}` : ""}`;
  }

  #nullable(schema: Fields, indent: string): string {
    const type = this.type(schema, indent);
    return schema.nullable === true && !type.includes("null") ? `${type} | null` : type;
  }
}

function defaultOf(schema: Fields): string | undefined {
  const value = schema.default;
  if (value === undefined) return undefined;
  if (typeof value !== "string") return `default: ${json(value)}`;
  return itemsOf(schema.enum).length > 0 ? `default: ${value}` : `default: "${value}"`;
}

function declaration(tool: Fields, place: number, isHarmony: boolean): string {
  const { name, description, parameters, format } = fieldsOf(tool.function ?? tool.custom ?? tool);
  if (typeof name !== "string" || !["function", "custom", undefined].includes(tool.type as string)) {
    const problem = `cannot count tools[${place}] (${tool.type ?? "a tool with no name"})`;
    throw new TokenizerError("UNSUPPORTED", `${problem}, as what the model sees of it is not published`);
  }
  const { grammar = format } = fieldsOf(format);
  const about = [description, fieldsOf(grammar).definition].filter(Boolean).map((text) => toText("tools", text));
  const lines = isHarmony ? about.flatMap((text) => text.replace(/\r?\n$/, "").split(/\r?\n/)) : about;
  const schema = fieldsOf(parameters);
  const type = new Parameters(schema, isHarmony).type(schema, "");
  const takesNothing = isHarmony ? !parameters : type === "any" || type === "{\n}";
  const own = isHarmony || !schema.description ? lines : [...lines, schema.description];
  return `${own.map((line) => comment("", line)).join("")}type ${name} = (${takesNothing ? "" : `_: ${type}`}) => any;\n\n`;
}

/** The declarations of `tools`, as gpt-oss sees them or as near as is known for the hosted models. */
export function functionsNamespace(tools: readonly Fields[], isHarmony: boolean): string {
  const declarations = tools.map((tool, place) => declaration(tool, place, isHarmony));
  return `namespace functions {\n\n${declarations.join("")}} // namespace functions`;
}
