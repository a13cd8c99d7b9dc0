import { visible } from "../../format.ts";
import { MUTED, UNKNOWN } from "../../tokens.ts";
import { Chip } from "../../ui/layout.tsx";
import type { Making } from "../../worker/making.ts";
import { Replay, useReplay } from "./replay.tsx";

/** WordPiece's way through a word: at each step, the tokens that fit, of which it takes the longest. */
export function LongestMatches({ making: { steps, labels }, tint }: { making: Making; tint: number }) {
  const { step, ref } = useReplay<HTMLOListElement>(steps.length);
  const { rest, matches } = steps[Math.min(step.value, steps.length) - 1];
  return (
    <div class="merges">
      <ol ref={ref} class="ways" tabIndex={0} aria-label="Longest matches">
        {steps.slice(0, step.value).map(({ rest, matches }, index) => (
          <li key={index} class={index === step.value - 1 ? "latest" : undefined}>
            <bdi>{visible(rest)}</bdi>
            <span>
              {Array.from(matches, (id) => (
                <Chip key={id} tint={id === matches.at(-1) && tint !== UNKNOWN ? tint : MUTED}>
                  {labels.get(id)}
                </Chip>
              ))}
              {matches.length === 0 && <Chip tint={UNKNOWN}>no token fits</Chip>}
            </span>
          </li>
        ))}
      </ol>
      <Replay noun="step" label="Steps taken" step={step} first={1} last={steps.length}>
        Step {step.value} of {steps.length}:{" "}
        {matches.length > 0 ? (
          <>
            <bdi>{labels.get(matches[matches.length - 1])}</bdi> is the longest token that starts{" "}
            <bdi>{visible(rest)}</bdi>
          </>
        ) : (
          "nothing fits, so the whole word is unknown"
        )}
      </Replay>
    </div>
  );
}
