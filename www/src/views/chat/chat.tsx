import { Copy, MessageSquareOff } from "lucide-preact";
import { Editor } from "../../editor/editor.tsx";
import { percent, plural } from "../../format.ts";
import { engine, query } from "../../state/engine.ts";
import { choose } from "../../state/line-up.ts";
import { bind, settings } from "../../state/settings.ts";
import { current } from "../../state/tokenizers.ts";
import { undoable } from "../../state/undo.ts";
import { Button, CopyButton, Switch } from "../../ui/controls.tsx";
import { Empty, Panel, Problem, Stats } from "../../ui/layout.tsx";
import { useUndoKeys } from "../../ui/undo-keys.ts";
import type { Prompt } from "../../worker/chat.ts";
import { Messages } from "./messages.tsx";
import "./chat.css";

const CHAT_MODELS = {
  "Qwen 3": "Qwen/Qwen3-0.6B",
  SmolLM2: "HuggingFaceTB/SmolLM2-135M-Instruct",
  "Gemma 3": "unsloth/gemma-3-1b-it",
};

const prompted = query(() => current.value && { ...settings.chat.value, tokenizer: current.value.name }, engine.chat);

/** It starts with the view's first visit, so that undo does not go back past the conversation that the page opened with. */
let history: ReturnType<typeof undoable> | undefined;

export function ChatView() {
  history ??= undoable(settings.chat, (before, after) => before.messages.length === after.messages.length);
  useUndoKeys(history);
  return (
    <div class="view chat-view">
      <Messages counts={prompted.value.value?.perMessage} />
      <PromptPanel />
    </div>
  );
}

function PromptPanel() {
  const { value: prompt, error } = prompted.value;
  const actions = (
    <>
      <Switch label="Only the assistant’s mask" {...bind(settings.chat, "showMask")} />
      <CopyButton
        kind="quiet"
        icon={Copy}
        label="Copy ids"
        disabled={!prompt || prompt.isStandIn}
        text={() => `[${prompt?.ids.join(", ")}]`}
      />
    </>
  );
  return (
    <Panel title="What the model reads" class="prompt" actions={actions}>
      {prompt && <Rendered prompt={prompt} />}
      {error && <Problem title="This conversation gives no prompt" detail={error} />}
      {prompt === null && (
        <Empty icon={MessageSquareOff} title={`${current.value?.name} has no chat template`}>
          <p>Try the tokenizer of a chat model:</p>
          <div class="buttons">
            {Object.entries(CHAT_MODELS).map(([label, name]) => (
              <Button key={name} label={label} onClick={() => choose({ name })} />
            ))}
          </div>
        </Empty>
      )}
    </Panel>
  );
}

function Rendered({ prompt }: { prompt: Prompt }) {
  const { count, perMessage, masked } = prompt;
  const content = perMessage.reduce((sum: number, tokens) => sum + (tokens ?? 0), 0);
  return (
    <>
      <Stats
        values={{
          Tokens: count,
          "From messages": content,
          "From the template": count - content,
          Overhead: percent((count - content) / (count || 1)),
          "In the mask": masked,
        }}
      />
      <Editor label="Rendered template" text={prompt.text} tokens={prompt} />
      <footer>{noteOn(prompt)}</footer>
    </>
  );
}

function noteOn({ isStandIn, count, ids }: Prompt): string {
  if (settings.chat.value.showMask) return "The coloured tokens are those that the model writes, and is trained on.";
  if (!isStandIn) return "Only the template can write a special token. One that a message spells stays text.";
  const drawn =
    count === ids.length ? "" : ` Tools are counted by its rule, so ${plural(ids.length, "token")} are drawn.`;
  return `OpenAI does not publish its template. These markers are stand-ins that match its published counts.${drawn}`;
}
