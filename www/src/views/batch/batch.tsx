import { Copy, Rows3 } from "lucide-preact";
import { number, percent } from "../../format.ts";
import { MAX_ROW_LENGTH } from "../../schema.ts";
import { engine, query } from "../../state/engine.ts";
import { bind, settings } from "../../state/settings.ts";
import { textRequest } from "../../state/tokens.ts";
import { CopyButton, NumberField, Segments, Switch } from "../../ui/controls.tsx";
import { Empty, Panel, Problem } from "../../ui/layout.tsx";
import { TextPanel } from "../text-panel.tsx";
import { Matrix } from "./matrix.tsx";
import "./batch.css";

const batched = query(() => {
  const request = textRequest();
  return request && { ...request, settings: settings.batch.value };
}, engine.batch);

export function BatchView() {
  return (
    <div class="view batch-view">
      <TextPanel plain />
      <Options />
      <Result />
    </div>
  );
}

function Options() {
  const { padding, truncation, pack } = settings.batch.value;
  return (
    <Panel title="Options" actions={<Switch label="Pack lines together" {...bind(settings.batch, "pack")} />}>
      <div class="batch-options">
        <Segments
          label="Padding"
          options={{ none: "None", longest: "Longest", max_length: "To length" }}
          disabled={pack}
          {...bind(settings.batch, "padding")}
        />
        <Segments
          label="Side"
          options={{ left: "Left", right: "Right" }}
          disabled={pack || padding === "none"}
          {...bind(settings.batch, "paddingSide")}
        />
        <Segments
          label="Truncation"
          options={{ none: "None", left: "Cut left", right: "Cut right", windows: "Windows" }}
          disabled={pack}
          {...bind(settings.batch, "truncation")}
        />
        <NumberField
          label="Length"
          min={1}
          max={MAX_ROW_LENGTH}
          disabled={!pack && truncation === "none" && padding !== "max_length"}
          {...bind(settings.batch, "length")}
        />
        <NumberField
          label="Stride"
          min={0}
          max={MAX_ROW_LENGTH}
          disabled={pack || truncation !== "windows"}
          {...bind(settings.batch, "stride")}
        />
      </div>
    </Panel>
  );
}

function Result() {
  const { value: grid, error } = batched.value;
  const rows = grid ? grid.rowStarts.length - 1 : 0;
  const summary = grid && rows > 0 && (
    <p class="muted">
      {grid.shape ? `Shape ${number(rows)} × ${number(grid.width)}` : `Ragged, up to ${number(grid.width)} wide`} ·{" "}
      {percent(grid.padding / (grid.ids.length || 1))} padding
    </p>
  );
  return (
    <Panel title="Ids and attention mask" class="batch-result" actions={summary}>
      {error && <Problem title="These options do not give a batch" detail={error} />}
      {grid && rows === 0 && (
        <Empty icon={Rows3} title="No lines yet">
          <p>Each line of the text becomes a row.</p>
        </Empty>
      )}
      {grid && rows > 0 && <Matrix grid={grid} />}
      {grid && (
        <footer>
          <code>{grid.code}</code>
          <CopyButton kind="icon" icon={Copy} label="Copy the code" text={() => grid.code} />
        </footer>
      )}
    </Panel>
  );
}
