import { MUTED } from "../../tokens.ts";
import { Chip } from "../../ui/layout.tsx";
import type { Making } from "../../worker/making.ts";

const signed = (score: number) => score.toFixed(2).replace("-", "−");
const sumOf = (tokens: { score: number }[]) => tokens.reduce((sum, { score }) => sum + score, 0);

/** Unigram's most probable ways to cut a word. */
export function Segmentations({ making: { segmentations, labels }, tint }: { making: Making; tint: number }) {
  return (
    <div class="merges">
      <ol class="ways" tabIndex={0} aria-label="Best segmentations">
        {segmentations.map((tokens, place) => (
          <li key={place}>
            <data value={sumOf(tokens)}>{signed(sumOf(tokens))}</data>
            <span>
              {tokens.map(({ id, score }, index) => (
                <Chip key={index} tint={place === 0 ? tint : MUTED}>
                  {labels.get(id)}
                  <small>{signed(score)}</small>
                </Chip>
              ))}
            </span>
          </li>
        ))}
      </ol>
      <p class="steps">
        <output>Scores are log probabilities. The highest sum wins.</output>
      </p>
    </div>
  );
}
