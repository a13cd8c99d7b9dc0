// What each kind of content part means, in every API that the converter reads.

import { checkString } from "../check.ts";
import { checkObjects, type Fields, fieldsOf, isObject, itemsOf, toText } from "./fields.ts";

/** An image, a sound, a file, or encrypted text: something whose tokens only the model's maker can tell. */
export interface Media {
  /** As the caller gave it. */
  part: Fields;
  name: string;
  kind: "image" | "audio" | "video" | "file";
}

/** What a part can add to its message. */
export interface Sink {
  /** A part of the content, in transformers' shape. */
  part(part: Fields): void;
  media(media: Media): void;
  call(id: unknown, name: unknown, input: unknown, where: string): void;
  /** A tool's result: a string, or parts. */
  result(id: unknown, name: unknown, content: string | unknown[], where: string, path: string): void;
  /** The assistant's next words are a new message. */
  step(): void;
}

type Reader = (sink: Sink, part: Fields, name: string, path: string) => void;

const text =
  (key: string): Reader =>
  (sink, part, $name, path) =>
    sink.part({ type: "text", text: checkString(`${path}.${key}`, part[key]), $name });

const thinking: Reader = (sink, part, $name, path) =>
  sink.part({ type: "thinking", thinking: checkString(`${path}.text`, part.thinking ?? part.text), $name });

const media =
  (kind: Media["kind"]): Reader =>
  (sink, part, name) =>
    sink.media({ part, name, kind });

/** The AI SDK has one part for all media. */
const file: Reader = (sink, part, name) => {
  const kind = /^(image|audio|video)\//.exec(String(part.mediaType))?.[1] ?? "file";
  sink.media({ part, name, kind: kind as Media["kind"] });
};

/** The AI SDK shows these in its interface, and does not send them to the model. */
const unsent: Reader = () => {};

const resultOf = (name: string, value: unknown) => (Array.isArray(value) ? value : toText(name, value));

/** Anthropic's documents and search results: some lines about a text, and the text. */
function readPassage(sink: Sink, about: unknown[], content: unknown, $name: string, path: string): void {
  for (const line of about) if (line) sink.part({ type: "text", text: `${line}\n`, $name });
  readParts(sink, typeof content === "string" ? [{ type: "text", text: content }] : content, path);
}

const document: Reader = (sink, part, name, path) => {
  const { type, data, content } = fieldsOf(part.source);
  if (type !== "text" && type !== "content") return sink.media({ part, name, kind: "file" });
  readPassage(sink, [part.title, part.context], data ?? content, name, `${path}.source.content`);
};

const toolResult: Reader = (sink, { toolCallId, toolName, output, result }, name, path) => {
  const { type, value, reason } = fieldsOf(output);
  const isWrapped = type === "execution-denied" || value !== undefined;
  const content =
    type === "content" ? itemsOf(value) : toText(name, isWrapped ? (reason ?? value) : (output ?? result));
  sink.result(toolCallId, toolName, content, name, `${path}.output.value`);
};

/** A UI message holds a call and its result in one part. */
const toolInvocation: Reader = (sink, part, name, path) => {
  const { type, toolCallId, toolName = String(type).slice("tool-".length), state } = part;
  sink.call(toolCallId, toolName, part.input ?? part.rawInput, name);
  const denial = fieldsOf(part.approval).reason;
  const output = state === "output-denied" ? denial : (part.errorText ?? part.output);
  if (String(state).startsWith("output-")) sink.result(toolCallId, toolName, toText(name, output), name, path);
};

const toolUse: Reader = (sink, part, name) => sink.call(part.id, part.name, part.input, name);

const READERS = new Map<unknown, Reader>(
  Object.entries({
    // transformers, and OpenAI's Chat Completions
    text: (sink, part, $name, path) => sink.part({ ...part, text: checkString(`${path}.text`, part.text), $name }),
    image: media("image"),
    audio: media("audio"),
    video: media("video"),
    image_url: media("image"),
    audio_url: media("audio"),
    video_url: media("video"),
    input_audio: media("audio"),
    refusal: text("refusal"),
    // OpenAI's Responses
    input_text: text("text"),
    output_text: text("text"),
    summary_text: thinking,
    reasoning_text: thinking,
    input_image: media("image"),
    input_file: media("file"),
    // Anthropic
    thinking: (sink, part, name, path) =>
      Array.isArray(part.thinking) ? sink.part({ ...part, $name: name }) : thinking(sink, part, name, path),
    redacted_thinking: media("file"),
    document,
    search_result: (sink, part, name, path) =>
      readPassage(sink, [part.title, part.source], part.content, name, `${path}.content`),
    tool_use: toolUse,
    server_tool_use: toolUse,
    tool_result: (sink, part, name, path) =>
      sink.result(part.tool_use_id, undefined, resultOf(name, part.content), name, `${path}.content`),
    // The AI SDK's model messages
    file,
    media: file,
    "file-data": file,
    "file-url": file,
    "file-id": file,
    "image-data": media("image"),
    "image-url": media("image"),
    "image-file-id": media("image"),
    reasoning: thinking,
    "tool-call": (sink, part, name) => sink.call(part.toolCallId, part.toolName, part.input ?? part.args, name),
    "tool-result": toolResult,
    "tool-approval-request": unsent,
    "tool-approval-response": unsent,
    // Its UI messages
    "dynamic-tool": toolInvocation,
    "step-start": (sink) => sink.step(),
    "source-url": unsent,
    "source-document": unsent,
  } satisfies Record<string, Reader>),
);

/** Only a template can know what any other part means. If it does not, it is refused there. */
const unknown: Reader = (sink, part, $name) => sink.part({ type: "unknown", ...part, $name });

function readerOf(part: Fields): Reader {
  const type = String(part.type);
  if (type.startsWith("tool-") && "state" in part && "toolCallId" in part) return toolInvocation;
  return READERS.get(type) ?? (type.startsWith("data-") ? unsent : unknown);
}

/** Whether a tool's `content` is parts, rather than data that happens to be a list. */
export const areParts = (content: unknown) =>
  Array.isArray(content) && content.some((part) => isObject(part) && typeof part.type === "string");

export function readParts(sink: Sink, parts: unknown, listPath: string): void {
  checkObjects(listPath, parts).forEach((part, i) => {
    const path = `${listPath}[${i}]`;
    readerOf(part)(sink, part, `${path} (${part.type ?? "a part with no type"})`, path);
  });
}
