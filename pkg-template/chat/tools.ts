// Reads each API's tool definitions into the shape of Chat Completions, which templates expect.

import { checkObjects, type Fields } from "./fields.ts";

function readTool(tool: Fields): Fields {
  const { type, name, description, input_schema: schema, ...rest } = tool;
  // Anthropic's.
  if (schema) return { type: "function", function: { name, description, parameters: schema } };
  if (name === undefined || tool.function) return tool;
  // The Responses API has a tool's fields beside its type.
  return type === "function" || type === "custom" ? { type, [type]: { name, description, ...rest } } : tool;
}

/** A tool of any other shape is left as it is, for a template that knows it. */
export const readTools = (tools: unknown): Fields[] => checkObjects("tools", tools).map(readTool);
