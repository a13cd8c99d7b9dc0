// OpenAI does not publish the text that its hosted models see. The prices of messages are from "How to count tokens
// with tiktoken" in its cookbook. Those of tools are what gives the counts that its API has been seen to report.

import { type Fields, sum } from "../fields.ts";
import type { Contents } from "./contents.ts";
import { functionsNamespace } from "./functions.ts";

const PER_MESSAGE = 3;
const PER_NAME = 1;
const PER_REPLY = 3;
const PER_CALL = 3;
/** A result is headed by its function's name, in place of a role and a name. */
const PER_RESULT = -2;
/** The system message that declares the tools, and its headings. */
const PER_TOOL_LIST = 9;
/** What is saved if the conversation has a system message for them to join. */
const SHARED_SYSTEM_MESSAGE = 4;

export type Count = (text: string) => number;

function countMessage({ role, name, texts, reasoning, calls }: Contents, count: Count): number {
  const heading = count(role) + (name === undefined ? 0 : PER_NAME + count(name) + (role === "tool" ? PER_RESULT : 0));
  const called = sum(calls, (call) => PER_CALL + count(call.name) + count(call.input));
  return PER_MESSAGE + heading + sum(texts, count) + sum(reasoning, count) + called;
}

/** Gives a function that counts a prompt of any messages, with these tools. */
export function hostedCounter(tools: readonly Fields[], opensReply: boolean, count: Count) {
  const declarations = tools.length > 0 ? PER_TOOL_LIST + count(functionsNamespace(tools, false)) : 0;
  return (messages: readonly Contents[]): number => {
    let total = declarations + (opensReply ? PER_REPLY : 0) + sum(messages, (message) => countMessage(message, count));
    const system = declarations > 0 && messages.find(({ role }) => role === "system" || role === "developer");
    if (system) {
      // The declarations follow it on a new line.
      const last = system.texts.at(-1) ?? "";
      total += (/[^\n]$/.test(last) ? count(`${last}\n`) - count(last) : 0) - SHARED_SYSTEM_MESSAGE;
    }
    return total;
  };
}
