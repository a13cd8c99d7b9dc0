// How every editor on the page behaves.

import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { EditorState, type Extension, type Line, type Transaction } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { tokenAfter } from "../tokens.ts";
import { range } from "../ui/virtual.ts";
import { highlight, painter } from "./highlight.ts";

const autoDirection = Decoration.line({ attributes: { dir: "auto" } });

const atom = Decoration.mark({});

function linesInView({ state, viewport }: EditorView): Line[] {
  const [first, last] = [viewport.from, viewport.to].map((position) => state.doc.lineAt(position).number);
  return range(first, last + 1).map((number) => state.doc.line(number));
}

/** A carriage return changes the tokens, so it stays in the text. The caret takes it and its line feed as one. */
const keepCrlf: Extension = [
  EditorState.lineSeparator.of("\n"),
  EditorView.atomicRanges.of((view) => {
    const lines = linesInView(view).filter(({ text, to }) => text.endsWith("\r") && to < view.state.doc.length);
    return Decoration.set(lines.map(({ to }) => atom.range(to - 1, to + 1)));
  }),
  // End and clicks take no notice of atoms.
  EditorState.transactionFilter.of((change) => {
    const outside = (at: number) => (at > 0 && change.newDoc.sliceString(at - 1, at + 1) === "\r\n" ? at - 1 : at);
    const { anchor, head } = change.newSelection.main;
    if (outside(anchor) === anchor && outside(head) === head) return change;
    return [change, { selection: { anchor: outside(anchor), head: outside(head) }, sequential: true }];
  }),
];

export const basics: Extension = [
  keepCrlf,
  EditorView.lineWrapping,
  EditorView.perLineTextDirection.of(true),
  EditorView.decorations.of((view) => Decoration.set(linesInView(view).map(({ from }) => autoDirection.range(from)))),
  // The further ones have no width either, and join no neighbour.
  highlightSpecialChars({ addSpecialChars: /[\u180e\u202a-\u202c\u2060-\u2068]/ }),
  history(),
  keymap.of([...standardKeymap, ...historyKeymap]),
  highlight,
  painter,
];

export interface TokenHandlers {
  onHover?: (index: number | undefined) => void;
  onSelect?: (index: number) => void;
}

/** Reports the token under the pointer, and the one that is clicked or that the caret has just passed. */
export function tokenEvents(handlers: () => TokenHandlers): Extension {
  let caretMoved = false;
  return [
    EditorView.domEventObservers({
      mouseover: (event, view) => handlers().onHover?.(tokenAt(view, event)),
      mouseleave: () => handlers().onHover?.(undefined),
      click(event, view) {
        const index = tokenAt(view, event);
        if (index !== undefined) handlers().onSelect?.(index);
      },
    }),
    EditorView.updateListener.of(({ state, transactions, view }) => {
      caretMoved ||=
        view.hasFocus && transactions.some((change) => change.selection && !change.isUserEvent("select.pointer"));
      const tokens = state.field(highlight)?.tokens;
      if (!caretMoved || !tokens) return;
      caretMoved = false;
      const index = tokenAfter(tokens, Math.max(0, state.selection.main.head - 1));
      // After the next paint, which the new tokens need more.
      requestAnimationFrame(() => setTimeout(() => handlers().onSelect?.(index)));
    }),
  ];
}

function tokenAt(view: EditorView, { target }: Event): number | undefined {
  const element = (target as Element).closest(".token");
  const tokens = view.state.field(highlight)?.tokens;
  return element && tokens ? tokenAfter(tokens, view.posAtDOM(element)) : undefined;
}

/** CodeMirror draws only part of a line that is longer than this. */
const LONG_LINE = 10_000;

/**
 * Applies transactions, after scrolling up to where a long stretch is about to go. CodeMirror would otherwise take a
 * long line in its place to lie wholly above the screen, lose track of its height, and then draw all of it.
 */
export function dispatchTransactions(transactions: readonly Transaction[], view: EditorView): void {
  transactions[0]?.changes.iterChangedRanges((from, to) => {
    if (to - from < LONG_LINE) return;
    view.scrollDOM.scrollTop = Math.min(view.scrollDOM.scrollTop, view.lineBlockAt(from).top);
    view.requestMeasure();
    view.lineBlockAtHeight(0); // Reading the layout makes it measure now.
  });
  view.update(transactions);
}
