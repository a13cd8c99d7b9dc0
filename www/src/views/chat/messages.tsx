import { Plus, Trash2, Wrench } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { plural } from "../../format.ts";
import { type ChatSettings, MAX_BUDGET, ROLES } from "../../schema.ts";
import { bind, settings, update } from "../../state/settings.ts";
import { Button, NumberField, Switch } from "../../ui/controls.tsx";
import { Panel } from "../../ui/layout.tsx";

type Message = ChatSettings["messages"][number];

const EXAMPLE_TOOLS = `[{
  "type": "function",
  "function": {
    "name": "count_letters",
    "description": "Counts a letter in a word.",
    "parameters": {
      "type": "object",
      "properties": { "word": { "type": "string" }, "letter": { "type": "string" } }
    }
  }
}]`;
const EXAMPLE_CALL = '{"name": "count_letters", "arguments": {"word": "strawberry", "letter": "r"}}';

const NEXT_ROLE: Record<Message["role"], Message["role"]> = {
  system: "user",
  user: "assistant",
  assistant: "user",
  "tool call": "tool result",
  "tool result": "assistant",
};

/** `counts` has the tokens of each message, or null for one that the budget drops. */
export function Messages({ counts = [] }: { counts?: (number | null)[] }) {
  const { messages, tools, fit } = settings.chat.value;
  const list = useRef<HTMLOListElement>(null);
  /** The name of the field that has just been added, and is to be brought into view. */
  const added = useRef<string>(undefined);
  useLayoutEffect(() => {
    const field = list.current?.querySelector<HTMLElement>(`textarea[aria-label="${added.current}"]`);
    field?.focus();
    field?.parentElement?.scrollIntoView({ block: "nearest" });
    added.current = undefined;
  });

  const addMessage = () => {
    added.current = `Message ${messages.length + 1}`;
    update(settings.chat, {
      messages: [...messages, { role: NEXT_ROLE[messages[messages.length - 1].role], content: "" }],
    });
  };
  const addTools = () => {
    added.current = "Tools";
    update(settings.chat, { tools: EXAMPLE_TOOLS });
  };
  const actions = (
    <>
      {!tools && <Button kind="quiet" icon={Wrench} label="Add tools" onClick={addTools} />}
      <Button kind="quiet" icon={Plus} label="Add a message" onClick={addMessage} />
    </>
  );
  return (
    <Panel title="Messages" actions={actions}>
      <ol ref={list} class="messages">
        {tools && <Tools />}
        {messages.map((_, index) => (
          <MessageFields key={index} index={index} count={counts[index]} />
        ))}
      </ol>
      <footer class="chat-options">
        <div>
          <Switch label="Start the assistant’s reply" {...bind(settings.chat, "addGenerationPrompt")} />
          <Switch label="Drop old turns to fit" {...bind(settings.chat, "fit")} />
        </div>
        <NumberField
          label="Budget in tokens"
          min={1}
          max={MAX_BUDGET}
          disabled={!fit}
          {...bind(settings.chat, "budget")}
        />
      </footer>
    </Panel>
  );
}

function Tools() {
  return (
    <li>
      <strong>Tools</strong>
      <small>JSON schemas</small>
      <Button kind="icon" icon={Trash2} label="Remove the tools" onClick={() => update(settings.chat, { tools: "" })} />
      <textarea
        class="json"
        aria-label="Tools"
        spellcheck={false}
        value={settings.chat.value.tools}
        // The field goes when there are no tools, but not while it is emptied to be filled anew.
        onInput={(event) => update(settings.chat, { tools: event.currentTarget.value || " " })}
      />
    </li>
  );
}

function MessageFields({ index, count }: { index: number; count?: number | null }) {
  const { messages } = settings.chat.value;
  const { role, content } = messages[index];
  const set = (message: Message) => update(settings.chat, { messages: messages.with(index, message) });
  const setRole = (role: Message["role"]) =>
    set({ role, content: content || (role === "tool call" ? EXAMPLE_CALL : "") });
  return (
    <li class={count === null ? "dropped" : undefined}>
      <select
        aria-label={`Role of message ${index + 1}`}
        value={role}
        onChange={(event) => setRole(ROLES[event.currentTarget.selectedIndex])}
      >
        {ROLES.map((role) => (
          <option key={role}>{role}</option>
        ))}
      </select>
      <small>{count === null ? "dropped to fit" : count !== undefined && plural(count, "token")}</small>
      <Button
        kind="icon"
        icon={Trash2}
        label={`Remove message ${index + 1}`}
        disabled={messages.length === 1}
        onClick={() => update(settings.chat, { messages: messages.toSpliced(index, 1) })}
      />
      <textarea
        dir="auto"
        class={role === "tool call" ? "json" : undefined}
        aria-label={`Message ${index + 1}`}
        placeholder="Say something…"
        value={content}
        onInput={(event) => set({ role, content: event.currentTarget.value })}
      />
    </li>
  );
}
