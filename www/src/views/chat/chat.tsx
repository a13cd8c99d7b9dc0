import { Copy, MessageSquareOff, Plus, Trash2 } from "lucide-preact";
import { Editor } from "../../editor/editor.tsx";
import { percent } from "../../format.ts";
import { engine, query } from "../../state/engine.ts";
import { type ChatSettings, ROLES, settings, update } from "../../state/settings.ts";
import { choose, current } from "../../state/tokenizers.ts";
import { Button, CopyButton, Switch } from "../../ui/controls.tsx";
import { Empty, Panel, Problem, Stats } from "../../ui/layout.tsx";
import "./chat.css";

type Message = ChatSettings["messages"][number];

const CHAT_MODELS = {
  "Qwen 3": "Qwen/Qwen3-0.6B",
  SmolLM2: "HuggingFaceTB/SmolLM2-135M-Instruct",
  "Gemma 3": "unsloth/gemma-3-1b-it",
};

const prompted = query(() => current.value && { ...settings.chat.value, tokenizer: current.value.name }, engine.chat);

export function ChatView() {
  return (
    <div class="view chat-view">
      <Messages />
      <Prompt />
    </div>
  );
}

function Messages() {
  const { messages, addGenerationPrompt } = settings.chat.value;
  const set = (changed: Message[]) => update(settings.chat, { messages: changed });
  const add = () => set([...messages, { role: messages.at(-1)?.role === "user" ? "assistant" : "user", content: "" }]);
  return (
    <Panel title="Messages" actions={<Button kind="quiet" icon={Plus} label="Add a message" onClick={add} />}>
      <ol class="messages">
        {messages.map((message, index) => {
          const edit = (changes: Partial<Message>) => set(messages.with(index, { ...message, ...changes }));
          return (
            <li key={index}>
              <select
                aria-label={`Role of message ${index + 1}`}
                value={message.role}
                onChange={(event) => edit({ role: ROLES[event.currentTarget.selectedIndex] })}
              >
                {ROLES.map((role) => (
                  <option key={role}>{role}</option>
                ))}
              </select>
              <Button
                kind="icon"
                icon={Trash2}
                label={`Remove message ${index + 1}`}
                disabled={messages.length === 1}
                onClick={() => set(messages.toSpliced(index, 1))}
              />
              <textarea
                dir="auto"
                aria-label={`Message ${index + 1}`}
                placeholder="Say something…"
                value={message.content}
                onInput={(event) => edit({ content: event.currentTarget.value })}
              />
            </li>
          );
        })}
      </ol>
      <footer>
        <Switch
          label="Start the assistant’s reply"
          value={addGenerationPrompt}
          onChange={(on) => update(settings.chat, { addGenerationPrompt: on })}
        />
      </footer>
    </Panel>
  );
}

function Prompt() {
  const { value: prompt, error } = prompted.value;
  const overhead = prompt ? prompt.ids.length - prompt.content : 0;
  const copy = (
    <CopyButton
      kind="quiet"
      icon={Copy}
      label="Copy ids"
      disabled={!prompt || prompt.isStandIn}
      text={() => `[${prompt?.ids.join(", ")}]`}
    />
  );
  return (
    <Panel title="What the model reads" actions={copy}>
      {prompt && (
        <>
          <Stats
            values={{
              Tokens: prompt.ids.length,
              "From messages": prompt.content,
              "From the template": overhead,
              Overhead: percent(overhead / prompt.ids.length),
            }}
          />
          <Editor label="Rendered template" text={prompt.text} tokens={prompt} />
          <footer>
            {prompt.isStandIn
              ? "OpenAI does not publish its template. These markers are stand-ins that match its published counts."
              : "Only the template can write a special token. One that a message spells stays text."}
          </footer>
        </>
      )}
      {error && <Problem title="The template cannot render this" detail={error} />}
      {prompt === null && (
        <Empty icon={MessageSquareOff} title={`${current.value?.name} has no chat template`}>
          <p>Try the tokenizer of a chat model:</p>
          <div class="suggestions">
            {Object.entries(CHAT_MODELS).map(([label, name]) => (
              <Button key={name} label={label} onClick={() => choose({ name })} />
            ))}
          </div>
        </Empty>
      )}
    </Panel>
  );
}
