import { ChevronsUpDown, Plus, X } from "lucide-preact";
import { entryFor } from "../../catalog.ts";
import { Editor } from "../../editor/editor.tsx";
import { number, percent, plural } from "../../format.ts";
import { picking } from "../../shell/picker.tsx";
import { engine, query } from "../../state/engine.ts";
import { MAX_COMPARED, settings } from "../../state/settings.ts";
import { opened, remove } from "../../state/tokenizers.ts";
import { Button } from "../../ui/controls.tsx";
import { Panel, Problem } from "../../ui/layout.tsx";
import type { Comparison } from "../../worker/compare.ts";
import { TextPanel } from "../text-panel.tsx";
import "./compare.css";

const compared = query(
  () => ({
    tokenizers: settings.tokenizers.value.filter((name) => opened.value.has(name)),
    text: settings.text.value,
    special: settings.special.value,
  }),
  engine.compare,
);

export function CompareView() {
  const { value: results = [], error } = compared.value;
  const names = settings.tokenizers.value;
  const add = (
    <Button
      kind="quiet"
      icon={Plus}
      label="Add a tokenizer"
      disabled={names.length >= MAX_COMPARED}
      onClick={() => (picking.value = names.length)}
    />
  );
  return (
    <div class="view compare-view">
      <TextPanel plain />
      <Panel title="Tokens" actions={add}>
        {error ? <Problem title="These cannot be compared" detail={error} /> : <Chart results={results} />}
      </Panel>
      <div class="panes" onScrollCapture={scrollTogether}>
        {names.map((name, place) => (
          <Pane key={name} {...{ name, place }} result={results.find(({ request }) => request.tokenizer === name)} />
        ))}
      </div>
    </div>
  );
}

function Chart({ results }: { results: Comparison[] }) {
  const counts = results.map(({ ids }) => ids.length);
  const [fewest, most] = [Math.min(...counts), Math.max(...counts)];
  return (
    <ol class="chart">
      {results.map(({ request: { tokenizer }, ids: { length } }) => (
        <li key={tokenizer} class={length === fewest ? "fewest" : undefined}>
          <code>{tokenizer}</code>
          <small>
            {fewest > 0 && most > fewest && (length === fewest ? "fewest" : `+${percent(length / fewest - 1)}`)}
          </small>
          <strong>{number(length)}</strong>
          <div style={{ width: percent(length / (most || 1)) }} />
        </li>
      ))}
    </ol>
  );
}

function Pane({ name, place, result }: { name: string; place: number; result?: Comparison }) {
  const actions = (
    <div class="stepper">
      <Button kind="icon" icon={ChevronsUpDown} label={`Replace ${name}`} onClick={() => (picking.value = place)} />
      <Button
        kind="icon"
        icon={X}
        label={`Remove ${name}`}
        disabled={settings.tokenizers.value.length <= 2}
        onClick={() => remove(name)}
      />
    </div>
  );
  return (
    <Panel title={name} actions={actions}>
      <Editor label={`Tokens of ${name}`} text={result?.text ?? ""} tokens={result} />
      <footer>
        <span>
          {result ? `${number(result.differing)} of ${plural(result.ids.length, "token")} differ` : "Opening…"}
        </span>
        <span>{entryFor(name)?.usedBy}</span>
      </footer>
    </Panel>
  );
}

/** The panes hold the same text at the same width, so one scroll position fits them all. */
function scrollTogether(event: Event): void {
  const source = event.target as HTMLElement;
  if (!source.matches(":hover, :focus-within")) return;
  for (const pane of (event.currentTarget as HTMLElement).querySelectorAll(".cm-scroller")) {
    if (pane !== source) pane.scrollTop = source.scrollTop;
  }
}
