import { ChevronsUpDown, Plus, X } from "lucide-preact";
import { entryFor } from "../../catalog.ts";
import { Editor } from "../../editor/editor.tsx";
import { scrollTogether } from "../../editor/scroll-together.ts";
import { number, percent, plural } from "../../format.ts";
import { MAX_COMPARED } from "../../schema.ts";
import { engine, query } from "../../state/engine.ts";
import { NEW, picking, remove } from "../../state/line-up.ts";
import { settings } from "../../state/settings.ts";
import { opened } from "../../state/tokenizers.ts";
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
      onClick={() => (picking.value = NEW)}
    />
  );
  return (
    <div class="view compare-view">
      <TextPanel plain />
      <Panel title="Tokens" actions={add} data-slot={NEW}>
        {error ? <Problem title="These cannot be compared" detail={error} /> : <Chart results={results} />}
      </Panel>
      <div class="panes" onScrollCapture={scrollTogether}>
        {names.map((name) => (
          <Pane key={name} name={name} result={results.find(({ request }) => request.tokenizer === name)} />
        ))}
      </div>
    </div>
  );
}

/** A tokenizer that loses text has no rank: anything is short once it is all unknown. */
function Chart({ results }: { results: Comparison[] }) {
  const ranked = results.filter(({ losesText }) => !losesText).map(({ ids }) => ids.length);
  const fewest = Math.min(...ranked);
  const most = Math.max(...results.map(({ ids }) => ids.length));
  const rankOf = (count: number) => {
    if (fewest === 0 || ranked.every((other) => other === fewest)) return "";
    return count === fewest ? "fewest" : `+${percent(count / fewest - 1)}`;
  };
  return (
    <ol class="chart">
      {results.map(({ request: { tokenizer }, ids: { length }, unknown, losesText }) => (
        <li key={tokenizer} class={losesText ? "lossy" : length === fewest ? "fewest" : undefined}>
          <code>{tokenizer}</code>
          <small>{losesText ? `loses text${unknown > 0 ? `: ${number(unknown)} unknown` : ""}` : rankOf(length)}</small>
          <strong>{number(length)}</strong>
          <div class={losesText ? "tint-unknown" : undefined} style={{ width: percent(length / (most || 1)) }} />
        </li>
      ))}
    </ol>
  );
}

function Pane({ name, result }: { name: string; result?: Comparison }) {
  const actions = (
    <div class="stepper">
      <Button kind="icon" icon={ChevronsUpDown} label={`Replace ${name}`} onClick={() => (picking.value = name)} />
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
    <Panel title={name} actions={actions} data-slot={name}>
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
