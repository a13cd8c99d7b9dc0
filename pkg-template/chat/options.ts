// The options of the chat functions, checked.

import { checkBoolean, checkOptions, checkString, checkStrings, mustBe, typeName } from "../check.ts";
import { TokenizerError } from "../errors.ts";
import { checkObjects, type Fields, isObject } from "./fields.ts";
import { readTools } from "./tools.ts";
import type { ChatOptions } from "./types.ts";

export interface Options extends Omit<ChatOptions, "allowedSpecial" | "tools"> {
  tools?: Fields[];
  allowed: "all" | readonly string[];
}

export const CHAT_OPTIONS = [
  "addGenerationPrompt",
  "continueFinalMessage",
  "tools",
  "documents",
  "template",
  "variables",
  "allowedSpecial",
  "countMedia",
  "model",
] as const;

function checkAllowed(allowed: ChatOptions["allowedSpecial"] = "none"): Options["allowed"] {
  if (allowed === "all") return allowed;
  if (allowed === "none") return [];
  if (!["Array", "Set"].includes(typeName(allowed))) throw mustBe("allowedSpecial", '"all", "none" or a list', allowed);
  return checkStrings("allowedSpecial", [...allowed]);
}

export function readOptions(given: ChatOptions | undefined): Options {
  const { allowedSpecial, tools, ...options } = checkOptions(given, CHAT_OPTIONS);
  const { addGenerationPrompt = false, continueFinalMessage = false, variables = {}, countMedia } = options;
  checkBoolean("addGenerationPrompt", addGenerationPrompt);
  if (checkBoolean("continueFinalMessage", continueFinalMessage) && addGenerationPrompt) {
    throw new TokenizerError("INVALID_ARGUMENT", "pass either continueFinalMessage or addGenerationPrompt, not both");
  }
  checkString("template", options.template ?? "");
  checkString("model", options.model ?? "");
  checkObjects("documents", options.documents ?? []);
  if (!isObject(variables)) throw mustBe("variables", "an object", variables);
  for (const [name, value] of Object.entries(variables)) {
    if (typeof value === "function") throw mustBe(`variables.${name}`, "a value that JSON can hold", value);
  }
  if (countMedia !== undefined && typeof countMedia !== "function")
    throw mustBe("countMedia", "a function", countMedia);
  return { ...options, tools: tools == null ? undefined : readTools(tools), allowed: checkAllowed(allowedSpecial) };
}
