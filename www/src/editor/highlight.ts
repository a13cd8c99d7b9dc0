// Draws tokens over a CodeMirror document. Only what is on screen is decorated, whatever its length.

import { type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate, WidgetType } from "@codemirror/view";
import { clusterEnd, type Tokens, tintClass, tokenAfter } from "../tokens.ts";

export interface Highlight {
  tokens?: Tokens;
  hovered?: number;
  selected?: number;
}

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
      if (!wanted) this.decorations = this.decorations.map(changes);
      else if (viewportChanged || wanted !== startState.field(highlight)) this.decorations = decorate(view, wanted);
    },
  }),
  {
    provide: (plugin) => EditorView.outerDecorations.of((view) => view.plugin(plugin)?.decorations ?? Decoration.none),
  },
);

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
      let classes = `token ${tintClass(tints[first])}`;
      if (first <= hovered && hovered < last) classes += " hovered";
      if (first <= selected && selected < last) classes += " selected";
      ranges.push(mark(classes, last - first).range(start, end));
      for (let at = Math.max(start, from); at < end && at <= to; at++) {
        if (text[at] === "\n") ranges.push(Decoration.widget({ widget: new LineBreak(classes), side: 1 }).range(at));
      }
    }
  }
  return Decoration.set(ranges, true);
}

/** Shared, so that CodeMirror sees at a glance which marks have not changed. */
const plainMarks = new Map<string, Decoration>();

/** A character that several tokens share is drawn once, over one dash for each of them. */
function mark(classes: string, pieces: number): Decoration {
  if (pieces > 1) return Decoration.mark({ class: `${classes} split`, attributes: { style: `--pieces: ${pieces}` } });
  if (!plainMarks.has(classes)) plainMarks.set(classes, Decoration.mark({ class: classes }));
  return plainMarks.get(classes)!;
}

/** A line break has no width of its own, yet it is a token, or part of one. */
class LineBreak extends WidgetType {
  classes: string;

  constructor(classes: string) {
    super();
    this.classes = classes;
  }

  override eq(other: LineBreak) {
    return other.classes === this.classes;
  }

  override ignoreEvent() {
    return false;
  }

  toDOM() {
    return Object.assign(document.createElement("span"), {
      className: `${this.classes} line-break`,
      ariaHidden: "true",
    });
  }
}
