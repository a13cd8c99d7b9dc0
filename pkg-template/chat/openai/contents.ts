// A converted message as OpenAI's formats see it: texts, and calls whose arguments are text.

import { TokenizerError } from "../../errors.ts";
import { fieldsOf, itemsOf, toText } from "../fields.ts";
import type { Entry } from "../messages.ts";
import { areParts } from "../parts.ts";

export interface Contents {
  role: string;
  /** For a tool's result, the function's. */
  name: string | undefined;
  source: number;
  texts: string[];
  reasoning: string[];
  calls: { name: string; input: string }[];
}

const MEDIA: unknown[] = ["image", "audio", "video", "file"];

/** Reads `entries` in order, as a result has its name from an earlier call. */
export function contentsOf(entries: readonly Entry[]): Contents[] {
  const names = new Map<unknown, string>();
  return entries.map(({ message, source }) => {
    const { role, content, tool_call_id: id } = message;
    const path = `messages[${source}]`;
    const thought = message.reasoning_content ?? message.thinking ?? message.reasoning;
    const [texts, reasoning]: string[][] = [[], thought ? [toText(path, thought)] : []];
    if (!areParts(content)) texts.push(toText(path, content));
    for (const { type, text, thinking, $name } of areParts(content) ? itemsOf(content).map(fieldsOf) : []) {
      if (type === "text") texts.push(text as string);
      else if (type === "thinking" && typeof thinking === "string") reasoning.push(thinking);
      else if (!MEDIA.includes(type))
        throw new TokenizerError("UNSUPPORTED", `cannot count ${$name}, which is of no known kind`);
    }
    const calls = (message.tool_calls ?? []).map((call, i) => {
      const { name, arguments: input } = fieldsOf(call.function ?? call);
      if (typeof name !== "string" || (input === undefined && !call.function)) {
        const problem = `cannot count ${path}.tool_calls[${i}], which needs a function with a name and arguments`;
        throw new TokenizerError("UNSUPPORTED", problem);
      }
      // A result that has no id answers the latest call.
      names.set(call.id, name).set(undefined, name);
      return { name, input: toText(path, input) };
    });
    const name = message.name ?? (role === "tool" ? (names.get(id) ?? names.get(undefined)) : undefined);
    return { role, name: name == null ? undefined : toText(path, name), source, texts, reasoning, calls };
  });
}
