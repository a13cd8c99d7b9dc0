import type { ComponentChildren } from "preact";
import type { ExplainedToken } from "subword";
import { visible } from "../../format.ts";
import { settings } from "../../state/settings.ts";
import { inspected, selected, tokenized } from "../../state/tokens.ts";
import { MUTED, SPECIAL } from "../../tokens.ts";
import { Chip, Panel } from "../../ui/layout.tsx";
import type { Inspection } from "../../worker/inspect.ts";
import { Cluster, clustersOf } from "./cluster.tsx";
import "./stages.css";

/** The text around the selected token, as each stage of the tokenizer leaves it. */
export function StagesPanel() {
  const inspection = selected.value >= 0 ? inspected.value.value : undefined;
  return (
    <Panel title="Stages" class="stages-panel" actions={<span class="muted">around the selected token</span>}>
      {inspection && <Stages {...inspection} />}
    </Panel>
  );
}

function Stages(inspection: Inspection) {
  const { text, normalized, words, tokens, token: chosen } = inspection;
  const fromText = tokens.filter(({ kind }) => kind !== "template");
  // The passage's tokens are consecutive, so their places in the whole text follow from the chosen one's.
  const indexOf = (token: ExplainedToken) => selected.value + tokens.indexOf(token) - tokens.indexOf(chosen);
  const tintOf = (token: ExplainedToken) => tokenized.value.value?.tints[indexOf(token)] ?? MUTED;

  return (
    <ol class="stages">
      <Stage name="Text" note="as typed">
        <p dir="auto">{text}</p>
      </Stage>
      <Stage name="Normalised" note={normalized === text ? "unchanged" : "rewritten"}>
        <p dir="auto">{normalized}</p>
      </Stage>
      <Stage name="Words" note="split apart, in the vocabulary’s alphabet">
        {words.map((word, index) => (
          <Chip key={index} tint={MUTED}>
            {visible(word)}
          </Chip>
        ))}
      </Stage>
      <Stage name="Tokens" note="pieces that the vocabulary has">
        {clustersOf(fromText).map((cluster, index) => (
          <Cluster
            key={index}
            {...{ cluster, inspection, tintOf }}
            onSelect={(token) => (settings.token.value = indexOf(token))}
          />
        ))}
      </Stage>
      <Stage
        name="Template"
        note={fromText.length === tokens.length ? "adds nothing to the ids" : "wraps the ids of the whole text"}
      >
        {tokens.map((token, index) => (
          <Chip key={index} tint={token.kind === "template" ? SPECIAL : tintOf(token)}>
            {token.kind === "template" ? `${token.token} ${token.id}` : token.id}
          </Chip>
        ))}
      </Stage>
    </ol>
  );
}

function Stage({ name, note, children }: { name: string; note: string; children: ComponentChildren }) {
  return (
    <li>
      <h3>
        {name} <small>{note}</small>
      </h3>
      <div>{children}</div>
    </li>
  );
}
