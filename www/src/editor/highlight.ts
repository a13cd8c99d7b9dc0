// Draws tokens over a CodeMirror document. Only what is on screen is decorated, whatever its length.

import { type ChangeSet, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate, WidgetType } from "@codemirror/view";
import { clusterEnd, type Tokens, tintClass, tokenAfter, UNKNOWN } from "../tokens.ts";

export interface Highlight {
  tokens?: Tokens;
  hovered?: number;
  selected?: number;
}

/** Characters that a widget may stand for. One at a mark's edge is drawn inside it only if that edge is inclusive. */
const AS_WIDGET = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\ufffc]/u;

export const setHighlight = StateEffect.define<Highlight>();

/** What to draw. It is null from an edit until the tokens of the new text arrive. */
export const highlight = StateField.define<Highlight | null>({
  create: () => null,
  update(value, { effects, docChanged }) {
    return effects.find((effect) => effect.is(setHighlight))?.value ?? (docChanged ? null : value);
  },
});

export const painter = ViewPlugin.define(
  () => ({
    decorations: Decoration.none,
    update({ view, state, startState, changes, viewportChanged }: ViewUpdate) {
      const wanted = state.field(highlight);
      // The old colours move with the text meanwhile, so that typing never flickers.
      if (!wanted) this.decorations = moved(this.decorations, changes);
      else if (viewportChanged || wanted !== startState.field(highlight)) this.decorations = decorate(view, wanted);
    },
  }),
  {
    provide: (plugin) => EditorView.outerDecorations.of((view) => view.plugin(plugin)?.decorations ?? Decoration.none),
  },
);

/** Marks within a replaced stretch are dropped, or those that take in their edges would each span all that replaces it. */
function moved(decorations: DecorationSet, changes: ChangeSet): DecorationSet {
  return decorations.update({ filter: (from, to) => changes.touchesRange(from, to) !== "cover" }).map(changes);
}

function decorate(view: EditorView, { tokens, hovered = -1, selected = -1 }: Highlight): DecorationSet {
  if (!tokens) return Decoration.none;
  const { text, starts, ends, tints } = tokens;
  const ranges: Range<Decoration>[] = [];
  let first = 0;
  for (const { from, to } of view.visibleRanges) {
    first = Math.max(first, tokenAfter(tokens, from));
    for (let last: number; first < starts.length && starts[first] <= to; first = last) {
      last = clusterEnd(tokens, first);
      const [start, end] = [starts[first], ends[first]];
      if (start === end) continue;
      const hasUnknown = last - first > 1 && tints.subarray(first, last).includes(UNKNOWN);
      let classes = `token ${tintClass(hasUnknown ? UNKNOWN : tints[first])}`;
      if (first <= hovered && hovered < last) classes += " hovered";
      if (first <= selected && selected < last) classes += " selected";
      ranges.push(
        mark(classes, last - first, AS_WIDGET.test(text[start]), AS_WIDGET.test(text[end - 1])).range(start, end),
      );
      for (let at = Math.max(start, from); at < end && at <= to; at++) {
        if (text[at] === "\n") ranges.push(lineBreak.range(at));
      }
    }
  }
  return Decoration.set(ranges, true);
}

/** Shared, so that CodeMirror sees at a glance which marks have not changed. */
const marks = new Map<string, Decoration>();

/** A grapheme that several tokens share is drawn once, over one dash for each of them. */
function mark(classes: string, pieces: number, inclusiveStart: boolean, inclusiveEnd: boolean): Decoration {
  const key = `${classes} ${pieces} ${inclusiveStart} ${inclusiveEnd}`;
  if (!marks.has(key)) {
    const look =
      pieces > 1 ? { class: `${classes} split`, attributes: { style: `--pieces: ${pieces}` } } : { class: classes };
    marks.set(key, Decoration.mark({ ...look, inclusiveStart, inclusiveEnd }));
  }
  return marks.get(key)!;
}

/** A line break has no width of its own, yet it is a token, or part of one. */
class LineBreak extends WidgetType {
  override ignoreEvent() {
    return false;
  }

  toDOM() {
    return Object.assign(document.createElement("span"), { className: "line-break", ariaHidden: "true" });
  }
}

const lineBreak = Decoration.widget({ widget: new LineBreak(), side: 1 });
