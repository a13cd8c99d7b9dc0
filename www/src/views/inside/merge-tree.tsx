import { useSignal } from "@preact/signals";
import { StepBack, StepForward } from "lucide-preact";
import type { ExplainedToken } from "subword";
import { number } from "../../format.ts";
import { MUTED } from "../../tokens.ts";
import { Button } from "../../ui/controls.tsx";
import { Chip } from "../../ui/layout.tsx";

interface TreeNode {
  id: number;
  /** The centre, in leaves from the left, and the height above the leaves. */
  x: number;
  level: number;
  /** The merge that made it, from 1. Leaves are there at step 0. */
  step: number;
  rank?: number;
  parent?: TreeNode;
}

/** The tree of a BPE token's merges, with a control that replays them one by one. */
export function MergeTree({
  token,
  labels,
  tint,
}: {
  token: ExplainedToken;
  labels: Map<number, string>;
  tint: number;
}) {
  const { merges } = token;
  const step = useSignal(merges.length);
  const move = (by: number) => (step.value = Math.min(Math.max(step.value + by, 0), merges.length));
  const nodes = treeOf(token);
  const levels = nodes[nodes.length - 1].level;
  const leaves = merges.length + 1;
  const stateOf = (node: TreeNode) =>
    node.step > step.value ? "future" : node.parent && node.parent.step <= step.value ? "merged" : "present";
  const merge = merges[step.value - 1];

  return (
    <div class="merges">
      <div class="tree" role="img" tabIndex={0} aria-label={`Merge tree of ${labels.get(token.id)}`}>
        <div style={{ "--leaves": leaves, "--levels": levels }}>
          <svg viewBox={`0 0 ${leaves} ${levels}`} preserveAspectRatio="none" aria-hidden="true">
            {nodes.map(
              ({ x, level, parent }, index) =>
                parent && (
                  <path
                    key={index}
                    class={stateOf(parent)}
                    d={`M${x} ${levels - level}V${levels - parent.level}H${parent.x}`}
                  />
                ),
            )}
          </svg>
          {nodes.map((node, index) => (
            <span
              key={index}
              class={`node ${stateOf(node)}`}
              style={{ left: `${(100 * node.x) / leaves}%`, bottom: `${(100 * node.level) / levels}%` }}
            >
              <Chip tint={stateOf(node) === "present" ? tint : MUTED}>
                {labels.get(node.id)}
                {node.rank !== undefined && <small>{node.rank}</small>}
              </Chip>
            </span>
          ))}
        </div>
      </div>
      <div class="steps">
        <Button kind="icon" icon={StepBack} label="Previous merge" onClick={() => move(-1)} />
        <input
          type="range"
          aria-label="Merges applied"
          min={0}
          max={merges.length}
          value={step.value}
          onInput={(event) => (step.value = event.currentTarget.valueAsNumber)}
        />
        <Button kind="icon" icon={StepForward} label="Next merge" onClick={() => move(1)} />
        <output>
          {merge ? (
            <>
              Merge {step.value} of {merges.length}: <bdi>{labels.get(merge.left)}</bdi> +{" "}
              <bdi>{labels.get(merge.right)}</bdi>, rank {number(merge.rank)}
            </>
          ) : (
            "No merges yet. The pair of lowest rank goes first."
          )}
        </output>
      </div>
    </div>
  );
}

/** The leaves, then a node for each merge, so the root is last. */
function treeOf({ id, merges }: ExplainedToken): TreeNode[] {
  // Undoing the merges from the last to the first gives the parts that the token began as.
  const leaves = [id];
  for (const { index, left, right } of merges.toReversed()) leaves.splice(index, 1, left, right);

  const nodes: TreeNode[] = leaves.map((leaf, place) => ({ id: leaf, x: place + 0.5, level: 0, step: 0 }));
  const parts = [...nodes];
  for (const [earlier, { index, result, rank }] of merges.entries()) {
    const [left, right] = parts.slice(index, index + 2);
    const node = {
      id: result,
      x: (left.x + right.x) / 2,
      level: Math.max(left.level, right.level) + 1,
      step: earlier + 1,
      rank,
    };
    left.parent = right.parent = node;
    parts.splice(index, 2, node);
    nodes.push(node);
  }
  return nodes;
}
