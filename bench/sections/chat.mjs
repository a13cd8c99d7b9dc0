// Counting and fitting a long conversation with tools, as an application does before each request.
import { countChat, encodeChatPlus, fitChat } from "subword/chat";
import { duration, figure, table, timeRepeatedly } from "../measure.mjs";
import { cut, speeches } from "../texts.mjs";
import { open } from "../vocabularies.mjs";

const USUAL = ["o200k_base", "qwen3"];
const MESSAGES = 300;

const field = (type, description, more) => ({ type, description, ...more });

const tools = Array.from({ length: 10 }, (_, i) => {
  const place = field("object", "Where to look.", { properties: { state: field("string", "A state's name.") } });
  const properties = { query: field("string", "What to look for."), limit: field("integer", "How many."), place };
  const parameters = { type: "object", properties, required: ["query"] };
  return { type: "function", function: { name: `search_${i}`, description: "Searches the archive.", parameters } };
});

/** A system message, and turns of a question, a tool call, its result and an answer. */
function conversation() {
  const texts = cut(speeches(1e6), MESSAGES, 400);
  return texts.map((content, i) => {
    const id = `call_${i >> 2}`;
    const input = JSON.stringify({ query: content.slice(0, 60), limit: 5 });
    const call = { id, type: "function", function: { name: `search_${i % 10}`, arguments: input } };
    return [
      { role: i === 0 ? "system" : "assistant", content },
      { role: "user", content },
      { role: "assistant", content: null, tool_calls: [call] },
      { role: "tool", tool_call_id: id, content },
    ][i % 4];
  });
}

export async function measure({ named, cap }) {
  const messages = conversation();
  const options = { tools, addGenerationPrompt: true };
  const heads = ["`countChat`", "`fitChat` to a quarter", "`fitChat` to nine tenths", "`encodeChatPlus`"];
  const rows = [[`${MESSAGES} messages, ${tools.length} tools`, "Tokens", ...heads]];
  for (const name of (named ?? USUAL).filter((name) => USUAL.includes(name))) {
    const tokenizer = await open(name);
    const tokens = countChat(tokenizer, messages, options);
    const fitting = (share) => () =>
      fitChat(tokenizer, messages, { ...options, maxTokens: Math.floor(share * tokens) });
    const jobs = [() => countChat(tokenizer, messages, options), fitting(0.25), fitting(0.9)];
    if (tokenizer.chatTemplates.default) jobs.push(() => encodeChatPlus(tokenizer, messages, options));
    const times = [];
    for (const job of jobs) times.push(duration(await timeRepeatedly(job, 5 * cap)));
    rows.push([name, figure(tokens), ...heads.map((_, i) => times[i] ?? "–")]);
    tokenizer.free();
  }
  return { tables: table(rows) };
}
