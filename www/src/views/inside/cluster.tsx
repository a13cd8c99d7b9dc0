// Tokens that split a character between them, drawn as that character over its pieces.

import type { ExplainedToken } from "subword";
import { Chip } from "../../ui/layout.tsx";
import type { Inspection } from "../../worker/inspect.ts";

/** Groups neighbours whose spans overlap. Most groups hold one token. */
export function clustersOf(tokens: ExplainedToken[]): ExplainedToken[][] {
  const clusters: ExplainedToken[][] = [];
  for (const [index, token] of tokens.entries()) {
    if (index > 0 && token.kind !== "template" && token.start < tokens[index - 1].end)
      clusters[clusters.length - 1].push(token);
    else clusters.push([token]);
  }
  return clusters;
}

interface Props {
  cluster: ExplainedToken[];
  inspection: Inspection;
  tintOf: (token: ExplainedToken) => number;
  onSelect: (token: ExplainedToken) => void;
}

export function Cluster({ cluster, inspection: { context, labels, token: chosen }, tintOf, onSelect }: Props) {
  return (
    <span class="cluster">
      {cluster.length > 1 && (
        <bdi class="whole">{context.slice(cluster[0].start, cluster[cluster.length - 1].end).trim()}</bdi>
      )}
      <span class="pieces">
        {cluster.map((token, index) => (
          <button key={index} type="button" aria-pressed={token === chosen} onClick={() => onSelect(token)}>
            <Chip tint={tintOf(token)}>{labels.get(token.id)}</Chip>
          </button>
        ))}
      </span>
    </span>
  );
}
