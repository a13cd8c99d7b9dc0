// How every editor on the page behaves.

import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { EditorState, type Extension } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { tokenAfter } from "../tokens.ts";
import { highlight, painter } from "./highlight.ts";

const autoDirection = Decoration.line({ attributes: { dir: "auto" } });

export const basics: Extension = [
  // A carriage return changes the tokens, so it must not be swallowed as part of a line break.
  EditorState.lineSeparator.of("\n"),
  EditorView.lineWrapping,
  EditorView.perLineTextDirection.of(true),
  EditorView.decorations.of(({ state, viewport }) => {
    const lines = [];
    for (let at = viewport.from; at <= viewport.to; at = state.doc.lineAt(at).to + 1) {
      lines.push(autoDirection.range(state.doc.lineAt(at).from));
    }
    return Decoration.set(lines);
  }),
  highlightSpecialChars(),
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
