import { ChevronLeft, ChevronRight, MousePointerClick } from "lucide-preact";
import type { ExplainedToken } from "subword";
import { number } from "../../format.ts";
import { settings } from "../../state/settings.ts";
import { inspected, selected, tokenized } from "../../state/tokens.ts";
import { Button } from "../../ui/controls.tsx";
import { Empty, Panel, Problem } from "../../ui/layout.tsx";
import type { Inspection } from "../../worker/inspect.ts";
import { Cluster, clustersOf } from "./cluster.tsx";
import { Facts, MakingOf } from "./making.tsx";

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
  const { token, tokens, source, making } = inspection;
  const cluster = clustersOf(tokens).find((members) => members.includes(token)) ?? [token];
  const tint = tokenized.value.value?.tints[selected.value] ?? 0;
  const select = (other: ExplainedToken) =>
    (settings.token.value = selected.value + cluster.indexOf(other) - cluster.indexOf(token));
  // The name of a template's token, or of the unknown one, is not text that the model read.
  const lost = token.kind === "unknown" ? source : undefined;
  const bytes =
    token.kind === "template" ? undefined : lost === undefined ? token.bytes : new TextEncoder().encode(lost);
  return (
    <div class="token-details">
      <Facts id={token.id} spelling={token.token} {...{ lost, bytes }}>
        <Cluster {...{ cluster, inspection }} tintOf={() => tint} onSelect={select} />
      </Facts>
      <MakingOf making={making} kind={token.kind} tint={tint} />
    </div>
  );
}
