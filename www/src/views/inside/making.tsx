// What a token is, and how its family of models comes to it.

import type { ComponentChildren } from "preact";
import type { ExplainedToken } from "subword";
import { hex, plural, visible } from "../../format.ts";
import type { Making } from "../../worker/making.ts";
import { LongestMatches } from "./longest-matches.tsx";
import { MergeTree } from "./merge-tree.tsx";
import { Segmentations } from "./segmentations.tsx";
import "./inside.css";

const NOTES: Record<ExplainedToken["kind"], string> = {
  model: "No merges built this token. The model finds it whole in the vocabulary.",
  added: "An added token. It is cut out of the text before the model runs.",
  template: "The template put this token here. It stands for no text.",
  unknown: "The vocabulary cannot spell this text, so the unknown token stands for it.",
  byte: "The vocabulary lacks this character, so it falls back on a token for each byte.",
};

interface FactsProps {
  id: number;
  spelling: string;
  /** The text that an unknown token has taken the place of. */
  lost?: string;
  /** Those of the text that it stands for, if there is any. */
  bytes?: Uint8Array;
  children: ComponentChildren;
}

export function Facts({ id, spelling, lost, bytes, children }: FactsProps) {
  return (
    <div class="facts">
      {children}
      <dl>
        <dt>Id</dt>
        <dd>{id}</dd>
        <dt>Spelling</dt>
        <dd>
          <bdi>{visible(spelling)}</bdi>
        </dd>
        {lost && (
          <>
            <dt>Stands for</dt>
            <dd>
              <bdi>{visible(lost)}</bdi>
            </dd>
          </>
        )}
        {bytes && (
          <>
            <dt>{plural(bytes.length, "byte")}</dt>
            <dd>{hex(bytes)}</dd>
          </>
        )}
      </dl>
    </div>
  );
}

export function MakingOf({ making, kind, tint }: { making: Making; kind: ExplainedToken["kind"]; tint: number }) {
  const { id, merges, steps, segmentations } = making;
  if (merges.length > 0) return <MergeTree key={`${id} ${merges.length}`} {...{ making, tint }} />;
  if (steps.length > 0) return <LongestMatches key={steps[0].rest} {...{ making, tint }} />;
  if (segmentations.length > 0) return <Segmentations {...{ making, tint }} />;
  return <p class="no-merges">{NOTES[kind]}</p>;
}
