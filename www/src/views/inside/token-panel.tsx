import { ChevronLeft, ChevronRight, MousePointerClick } from "lucide-preact";
import type { ExplainedToken } from "subword";
import { hex, number, plural, visible } from "../../format.ts";
import { settings } from "../../state/settings.ts";
import { inspected, selected, tokenized } from "../../state/tokens.ts";
import { Button } from "../../ui/controls.tsx";
import { Empty, Panel, Problem } from "../../ui/layout.tsx";
import type { Inspection } from "../../worker/inspect.ts";
import { Cluster, clustersOf } from "./cluster.tsx";
import { MergeTree } from "./merge-tree.tsx";
import "./inside.css";

const WITHOUT_MERGES: Record<ExplainedToken["kind"], string> = {
  model: "No merges built this token. The model found it whole in the vocabulary.",
  added: "An added token. It is cut out of the text before the model runs.",
  template: "The template put this token here. It stands for no text.",
  unknown: "The vocabulary cannot spell this text, so the unknown token stands for it.",
  byte: "The vocabulary lacks this character, so it falls back on a token for each byte.",
};

/** The selected token: what it is, and how it was built. */
export function TokenPanel() {
  const { value: inspection, error } = inspected.value;
  const [index, count] = [selected.value, tokenized.value.value?.ids.length];
  const actions = !!count && (
    <div class="stepper">
      <span class="muted">
        {number(index + 1)} of {number(count)}
      </span>
      <Button
        kind="icon"
        icon={ChevronLeft}
        label="Previous token"
        onClick={() => (settings.token.value = Math.max(index - 1, 0))}
      />
      <Button kind="icon" icon={ChevronRight} label="Next token" onClick={() => (settings.token.value = index + 1)} />
    </div>
  );
  return (
    <Panel title="Inside a token" class="token-panel" actions={actions}>
      {count === 0 && (
        <Empty icon={MousePointerClick} title="Nothing to look into">
          <p>Once there is text, select any token to see how it was built.</p>
        </Empty>
      )}
      {!!count && error && <Problem title="This token cannot be explained" detail={error} />}
      {!!count && inspection && <Details {...inspection} />}
    </Panel>
  );
}

function Details(inspection: Inspection) {
  const { token, tokens, labels } = inspection;
  const cluster = clustersOf(tokens).find((members) => members.includes(token)) ?? [token];
  const tint = tokenized.value.value?.tints[selected.value] ?? 0;
  const select = (other: ExplainedToken) =>
    (settings.token.value = selected.value + cluster.indexOf(other) - cluster.indexOf(token));
  return (
    <div class="token-details">
      <div class="facts">
        <Cluster {...{ cluster, inspection }} tintOf={() => tint} onSelect={select} />
        <dl>
          <dt>Id</dt>
          <dd>{token.id}</dd>
          <dt>Spelling</dt>
          <dd>
            <bdi>{visible(token.token)}</bdi>
          </dd>
          <dt>{plural(token.bytes.length, "byte")}</dt>
          <dd>{hex(token.bytes)}</dd>
        </dl>
      </div>
      {token.merges.length > 0 ? (
        <MergeTree key={token.id} {...{ token, labels, tint }} />
      ) : (
        <p class="no-merges">{WITHOUT_MERGES[token.kind]}</p>
      )}
    </div>
  );
}
