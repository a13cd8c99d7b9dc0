// gpt-oss's prompt format, as OpenAI's harmony library writes it.

import { TokenizerError } from "../../errors.ts";
import type { Options } from "../options.ts";
import type { Contents } from "./contents.ts";
import { functionsNamespace } from "./functions.ts";

/** A stretch of a prompt, which is encoded by itself. */
export interface Segment {
  text: string;
  isMarker: boolean;
  /** The caller's message that it is the content of, or -1. */
  source: number;
  /** The model would have written it. */
  isGenerated: boolean;
}

const IDENTITY = "You are ChatGPT, a large language model trained by OpenAI.";
const CHANNELS = "# Valid channels: analysis, commentary, final. Channel must be included for every message.";
const TOOL_CHANNEL = "\nCalls to these tools must go to the commentary channel: 'functions'.";

const isInstruction = ({ role }: Contents) => role === "system" || role === "developer";

function systemText({ variables = {}, tools = [] }: Options): string {
  const { model_identity: identity = IDENTITY, reasoning_effort: effort = "medium", ...others } = variables;
  if (others.builtin_tools) {
    throw new TokenizerError("UNSUPPORTED", "builtin_tools needs gpt-oss's own template; load the model's folder");
  }
  const now = new Date();
  const date = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  const about = `${identity}\nKnowledge cutoff: 2024-06\nCurrent date: ${date}`;
  return `${about}\n\nReasoning: ${effort}\n\n${CHANNELS}${tools.length > 0 ? TOOL_CHANNEL : ""}`;
}

class Prompt {
  readonly segments: Segment[] = [];
  isGenerated = false;

  marker(name: string): this {
    this.segments.push({ text: `<|${name}|>`, isMarker: true, source: -1, isGenerated: this.isGenerated });
    return this;
  }

  text(text: string, source = -1): this {
    this.segments.push({ text, isMarker: false, source, isGenerated: this.isGenerated });
    return this;
  }

  header(role: string, name?: string): this {
    return this.marker("start")
      .text(role)
      .text(name === undefined ? "" : `:${name}`);
  }

  body(text: string, source: number, end = "end"): void {
    this.marker("message").text(text, source).marker(end);
  }

  /** The model writes all of a turn but its first header. */
  assistant({ name, source, texts, reasoning, calls }: Contents, keepsReasoning: boolean, end: string): void {
    const open = () => {
      this.header("assistant", name).isGenerated = true;
      return this;
    };
    const [thought, text] = [reasoning.join(""), texts.join("")];
    if (thought && keepsReasoning) open().marker("channel").text("analysis").body(thought, source);
    if (calls.length === 0) open().marker("channel").text("final").body(text, source, end);
    else if (text) open().marker("channel").text("commentary").body(text, source);
    for (const call of calls) {
      open().text(` to=functions.${call.name}`, source).marker("channel").text("commentary").text(" ");
      this.marker("constrain").text("json").body(call.input, source, "call");
    }
    this.isGenerated = false;
  }
}

export function harmony(messages: readonly Contents[], options: Options): Segment[] {
  const { tools = [], continueFinalMessage = false } = options;
  const last = messages.at(-1);
  const opensReply = options.addGenerationPrompt ?? (!continueFinalMessage && last?.role !== "assistant");
  const prompt = new Prompt();
  prompt.header("system").body(systemText(options), -1);

  // The tools are declared in the first developer message, which is what a system message becomes.
  let declarations = tools.length > 0 ? `# Tools\n\n## functions\n\n${functionsNamespace(tools, true)}` : "";
  if (declarations && !isInstruction(messages[0])) {
    prompt.header("developer").body(declarations, -1);
    declarations = "";
  }
  // The model forgets its reasoning once it has answered.
  const lastAnswer = messages.findLastIndex(({ role, calls }) => role === "assistant" && calls.length === 0);
  messages.forEach((message, i) => {
    const { role, name, source } = message;
    const text = message.texts.join("");
    if (role === "assistant") {
      const endsPrompt = message === last && !opensReply;
      prompt.assistant(message, i > lastAnswer || endsPrompt, endsPrompt ? "return" : "end");
    } else if (isInstruction(message)) {
      prompt.header("developer").body(["# Instructions", text, declarations].filter(Boolean).join("\n\n"), source);
      declarations = "";
    } else if (role === "tool") {
      prompt
        .header(`functions.${name ?? ""}`)
        .text(" to=assistant")
        .marker("channel")
        .text("commentary")
        .body(text, source);
    } else {
      prompt.header(role, name).body(text, source);
    }
  });
  if (continueFinalMessage) prompt.segments.pop();
  if (opensReply) prompt.header("assistant");
  return prompt.segments;
}
