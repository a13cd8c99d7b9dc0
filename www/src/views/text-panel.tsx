import { Editor } from "../editor/editor.tsx";
import { plural } from "../format.ts";
import { SAMPLES } from "../samples.ts";
import { settings } from "../state/settings.ts";
import { hovered, selected, tokenized } from "../state/tokens.ts";
import { unknownCount } from "../tokens.ts";
import { Switch } from "../ui/controls.tsx";
import { Panel } from "../ui/layout.tsx";
import "./text-panel.css";

/** The main text, which four of the views share. It is `plain` in those that colour it their own way. */
export function TextPanel({ plain }: { plain?: boolean }) {
  const tokens = plain ? undefined : tokenized.value.value;
  const unknown = tokens ? unknownCount(tokens) : 0;
  return (
    <Panel title="Text" actions={<Samples />}>
      <Editor
        label="Text to tokenize"
        placeholder="Type or paste some text…"
        text={settings.text.value}
        tokens={tokens}
        hovered={hovered.value}
        selected={tokens && selected.value}
        onChange={(text) => (settings.text.value = text)}
        onHover={(index) => (hovered.value = index)}
        onSelect={(index) => (settings.token.value = index)}
      />
      <footer>
        <div class="switches">
          <Switch
            label="Whitespace"
            value={settings.whitespace.value}
            onChange={(on) => (settings.whitespace.value = on)}
          />
          <Switch
            label="Special tokens"
            value={settings.special.value}
            onChange={(on) => (settings.special.value = on)}
          />
        </div>
        {unknown > 0 && <p class="loss">{plural(unknown, "unknown token")}</p>}
        {tokens && <p>The template added {plural(tokens.fromTemplate, "token")}</p>}
      </footer>
    </Panel>
  );
}

function Samples() {
  const show = (text: string) => {
    settings.text.value = text;
    settings.token.value = 0;
  };
  return (
    <fieldset class="samples" aria-label="Samples">
      {Object.entries(SAMPLES).map(([name, text]) => (
        <button key={name} type="button" aria-pressed={settings.text.value === text} onClick={() => show(text)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}
