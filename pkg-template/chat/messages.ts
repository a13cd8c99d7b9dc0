// The one converter: from any API's messages to those of transformers, which templates and counters read.
//
// Each piece that is converted gets a `$name`, by which it is refused if it cannot be counted.

import { checkString, mustBe } from "../check.ts";
import { TokenizerError } from "../errors.ts";
import { checkObjects, type Fields, fieldsOf, itemsOf, toText } from "./fields.ts";
import { areParts, type Media, readParts, type Sink } from "./parts.ts";

export interface Message extends Fields {
  role: string;
  /** A string, parts, or a tool's data. */
  content?: unknown;
  tool_calls?: Fields[];
}

/** A message, and what it was made of. */
export interface Entry {
  message: Message;
  /** The place of the caller's message. */
  source: number;
  /** The content has only a stand-in for each. */
  media: Media[];
}

/** Where transformers' parts hold their media, which no template reads. */
const PAYLOADS = new Set(["image", "audio", "video", "url", "path", "base64", "source", "data", "providerOptions"]);

/** Fields that hold media beside the content, in OpenAI's replies, Ollama and older versions of the AI SDK. */
const ATTACHMENTS = { audio: "audio", images: "image", experimental_attachments: "file" } as const;

function standIn({ part, name, kind }: Media): Fields {
  const fields = part.type === kind && kind !== "file" ? Object.entries(part) : [];
  const emptied = fields.map(([key, value]) => [key, PAYLOADS.has(key) ? "" : value]);
  return { type: kind, ...Object.fromEntries(emptied), $name: name };
}

class Converter implements Sink {
  readonly entries: Entry[] = [];
  /** The functions' names by the ids of their calls, since a result may have only the id. */
  readonly #names = new Map<unknown, unknown>();
  #source = 0;
  /** What a new message starts from. */
  #base: Message = { role: "" };
  /** The message that parts are added to. */
  #open: Entry | undefined;
  /** A result has come since then, so only further calls may join it. */
  #isAnswered = false;
  /** It is a reasoning item of the Responses API, which the assistant's next message joins. */
  #isThinking = false;

  #add(message: Message): Entry {
    const entry = { message, source: this.#source, media: [] };
    this.entries.push(entry);
    return entry;
  }

  #current(): Entry {
    this.#open ??= this.#add({ ...this.#base });
    return this.#open;
  }

  part(part: Fields): void {
    if (this.#isAnswered) this.step();
    const { message } = this.#current();
    message.content ??= [];
    (message.content as Fields[]).push(part);
  }

  media(media: Media): void {
    this.part(standIn(media));
    this.#current().media.push(media);
  }

  call(id: unknown, name: unknown, input: unknown, $name: string): void {
    const call = { name: checkString(`the name in ${$name}`, name), arguments: input ?? {} };
    this.#addCall({ id, type: "function", function: call, $name });
  }

  #addCall(call: Fields): void {
    const { message } = this.#current();
    message.tool_calls ??= [];
    message.tool_calls.push(call);
    this.#names.set(call.id, fieldsOf(call.function ?? call).name);
  }

  result(id: unknown, name: unknown, content: string | unknown[], $name: string, path: string): void {
    const open = this.#open;
    const message: Message = { role: "tool", tool_call_id: id, name: name ?? this.#names.get(id), $name };
    this.#open = this.#add(message);
    this.#isAnswered = false;
    if (areParts(content)) readParts(this, content, path);
    else if (content.length > 0) message.content = toText($name, content);
    message.content ??= "";
    this.#open = open;
    this.#isAnswered = true;
  }

  step(): void {
    this.#open = undefined;
    this.#isAnswered = false;
  }

  read(item: Fields, source: number): void {
    this.#source = source;
    const path = `messages[${source}]`;
    const isMessage = (item.type ?? "message") === "message" || typeof item.role === "string";
    if (isMessage && item.type !== "additional_tools") this.#readMessage(item, path);
    else this.#readItem(item, `${path} (${item.type})`, path);
  }

  #readMessage(item: Fields, path: string): void {
    const { parts, refusal, function_call: legacyCall, audio, images, experimental_attachments, ...fields } = item;
    const { content, tool_calls: calls } = fields;
    const role = checkString(`${path}.role`, fields.role);
    if (typeof (content ?? "") !== "string" && typeof content !== "object") {
      throw mustBe(`${path}.content`, "a string or an array of parts", content);
    }
    if (role !== "assistant" || !this.#isThinking) this.step();
    this.#isThinking = false;
    this.#base = { role };

    const isData = role === "tool" && itemsOf(content).length > 0 && !areParts(content);
    const list = parts ?? (Array.isArray(content) && !isData ? content : undefined);
    const hasMore = (refusal ?? audio ?? images ?? experimental_attachments ?? this.#open) != null;
    const first = this.entries.length;
    if (list !== undefined) readParts(this, list, `${path}.${parts ? "parts" : "content"}`);
    else if (!hasMore) this.#current().message.content = content;
    else if (content) this.part({ type: "text", text: toText(path, content), $name: `${path}.content` });
    if (refusal != null) this.part({ type: "text", text: toText(path, refusal), $name: `${path}.refusal` });
    if (hasMore) this.#readAttachments(item, path);
    this.#readCalls(calls, legacyCall, path);
    // Nothing came of it. That is an empty message, unless it is a tool's that has only unsent parts.
    const isUnsent = role === "tool" && itemsOf(list).length > 0;
    if (this.entries.length === first && !isUnsent) this.#current().message.content ??= "";

    // Its other fields go to the first message that was made of it. A result has its own.
    const own = this.entries.slice(first).find(({ message }) => !message.$name);
    if (!own) return;
    own.message = {
      ...fields,
      role,
      content: own.message.content,
      tool_calls: own.message.tool_calls ?? (calls as []),
    };
    if (role === "function") Object.assign(own.message, { role: "tool", $name: `${path}.content` });
    if (own.message.content == null) refuseStrayText(fields, path);
  }

  #readAttachments(item: Fields, path: string): void {
    for (const [key, kind] of Object.entries(ATTACHMENTS)) {
      for (const value of [item[key] ?? []].flat()) {
        this.media({ part: { type: kind, [kind]: value }, name: `${path}.${key}`, kind });
      }
    }
  }

  #readCalls(calls: unknown, legacyCall: unknown, path: string): void {
    checkObjects(`${path}.tool_calls`, calls ?? []).forEach((call, i) => {
      const { name, input } = fieldsOf(call.custom);
      if (call.custom) this.call(call.id, name, input, `${path}.tool_calls[${i}] (custom)`);
      else this.#addCall(call);
    });
    const { name, arguments: input } = fieldsOf(legacyCall);
    if (legacyCall != null) this.call(undefined, name, input, `${path}.function_call`);
  }

  /** The Responses API has an item for each piece of a turn. Those of one turn make one message. */
  #readItem(item: Fields, name: string, path: string): void {
    const { type, call_id: id = item.id, output } = item;
    if (type === "function_call_output" || type === "custom_tool_call_output") {
      this.result(id, undefined, Array.isArray(output) ? output : toText(name, output), name, `${path}.output`);
      return;
    }
    const isNewTurn = (type === "reasoning" && !this.#isThinking) || type === "compaction";
    if (this.#isAnswered || isNewTurn || this.#open?.message.role !== "assistant") this.step();
    this.#base = { role: "assistant" };
    this.#isThinking = type === "reasoning";
    if (type === "function_call" || type === "custom_tool_call" || type === "mcp_call") {
      this.call(id, item.name, item.arguments ?? item.input, name);
      if (type === "mcp_call") this.result(id, item.name, toText(name, output ?? item.error), name, path);
    } else if (type === "reasoning" || type === "compaction") {
      readParts(this, item.summary ?? [], `${path}.summary`);
      readParts(this, item.content ?? [], `${path}.content`);
      if (item.encrypted_content) this.media({ part: item, name: `${name}'s encrypted_content`, kind: "file" });
    } else {
      throw new TokenizerError("UNSUPPORTED", `cannot count ${name}, as what the model sees of it is not published`);
    }
  }
}

/** A message with no content may hold its text under a name that nothing reads. */
function refuseStrayText(fields: Fields, path: string): void {
  const isText = ([key, value]: [string, unknown]) => /^(text|message|body|value)$/.test(key) && value;
  const [key] = Object.entries(fields).find(isText) ?? [];
  if (key) throw new TokenizerError("INVALID_ARGUMENT", `${path}.${key} would not be counted; name it content`);
}

export function readMessages(given: unknown): Entry[] {
  const items = checkObjects("messages", given);
  const converter = new Converter();
  for (const [source, item] of items.entries()) converter.read(item, source);
  if (converter.entries.length === 0)
    throw new TokenizerError("INVALID_ARGUMENT", "messages is empty; pass at least one");
  return converter.entries;
}
