import { number } from "../../format.ts";
import { MUTED } from "../../tokens.ts";
import { Chip } from "../../ui/layout.tsx";
import type { Making } from "../../worker/making.ts";
import { Replay, useReplay } from "./replay.tsx";

interface TreeNode {
  id: number;
  /** The centre, in leaves from the left, and the height above the leaves. */
  x: number;
  level: number;
  /** The merge that made it, from 1. Leaves are there at step 0. */
  step: number;
  parent?: TreeNode;
}

/** The tree of a BPE token's merges, with a control that replays them one by one. */
export function MergeTree({ making, tint }: { making: Making; tint: number }) {
  const { id, merges, labels } = making;
  const { step, ref } = useReplay<HTMLDivElement>(merges.length);
  const nodes = treeOf(making);
  const levels = nodes[nodes.length - 1].level;
  const leaves = merges.length + 1;
  const stateOf = (node: TreeNode) =>
    node.step > step.value ? "future" : node.parent && node.parent.step <= step.value ? "merged" : "present";
  const merge = merges[step.value - 1];

  return (
    <div class="merges">
      <div ref={ref} class="tree" role="img" tabIndex={0} aria-label={`Merge tree of ${labels.get(id)}`}>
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
              class={`node ${stateOf(node)} ${node.step === step.value ? "latest" : ""}`}
              style={{ left: `${(100 * node.x) / leaves}%`, bottom: `${(100 * node.level) / levels}%` }}
            >
              <Chip tint={stateOf(node) === "present" ? tint : MUTED}>
                {labels.get(node.id)}
                {node.step > 0 && <small>{node.id}</small>}
              </Chip>
            </span>
          ))}
        </div>
      </div>
      <Replay noun="merge" label="Merges applied" step={step} first={0} last={merges.length}>
        {merge ? (
          <>
            Merge {step.value} of {merges.length}: <bdi>{labels.get(merge.left)}</bdi> +{" "}
            <bdi>{labels.get(merge.right)}</bdi>, rank {number(merge.rank)}. Numbers in the tree are ids.
          </>
        ) : (
          "No merges yet. The pair of lowest rank goes first."
        )}
      </Replay>
    </div>
  );
}

/** The leaves, then a node for each merge, so the root is last. */
function treeOf({ id, merges }: Making): TreeNode[] {
  // Undoing the merges from the last to the first gives the parts that the token began as.
  const leaves = [id];
  for (const { index, left, right } of merges.toReversed()) leaves.splice(index, 1, left, right);

  const nodes: TreeNode[] = leaves.map((leaf, place) => ({ id: leaf, x: place + 0.5, level: 0, step: 0 }));
  const parts = [...nodes];
  for (const [earlier, { index, result }] of merges.entries()) {
    const [left, right] = parts.slice(index, index + 2);
    const node = {
      id: result,
      x: (left.x + right.x) / 2,
      level: Math.max(left.level, right.level) + 1,
      step: earlier + 1,
    };
    left.parent = right.parent = node;
    parts.splice(index, 2, node);
    nodes.push(node);
  }
  return nodes;
}
