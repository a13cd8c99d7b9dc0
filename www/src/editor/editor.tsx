import { historyField, isolateHistory, redo, undo } from "@codemirror/commands";
import { Compartment, EditorState } from "@codemirror/state";
import { EditorView, highlightWhitespace, placeholder } from "@codemirror/view";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { settings } from "../state/settings.ts";
import { useUndoKeys } from "../ui/undo-keys.ts";
import { basics, dispatchTransactions, type TokenHandlers, tokenEvents } from "./extensions.ts";
import { type Highlight, setHighlight } from "./highlight.ts";
import "./editor.css";

interface Props extends Highlight, TokenHandlers {
  label: string;
  text: string;
  placeholder?: string;
  /** Without this, the text is read-only. */
  onChange?: (text: string) => void;
}

const whitespace = new Compartment();

/** How each editable text was left, by its label, so that undo outlives the view. */
const left = new Map<string, EditorState>();

/** A text with its tokens drawn over it. Tokens of any other text than the one shown are ignored. */
export function Editor(props: Props) {
  const { text, tokens, hovered, selected } = props;
  const host = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  const before = useMemo(() => left.get(props.label), []);
  const shown = useRef(useMemo(() => before?.doc.toString() ?? text, []));
  latest.current = props;

  const view = useMemo(() => {
    const reportChanges = EditorView.updateListener.of(({ docChanged, state }) => {
      if (latest.current.onChange) left.set(props.label, state);
      if (!docChanged) return;
      shown.current = state.doc.toString();
      latest.current.onChange?.(shown.current);
    });
    return new EditorView({
      doc: before?.doc ?? text,
      dispatchTransactions,
      extensions: [
        basics,
        before ? historyField.init(() => before.field(historyField)) : [],
        reportChanges,
        tokenEvents(() => latest.current),
        whitespace.of([]),
        props.placeholder ? placeholder(props.placeholder) : [],
        EditorState.readOnly.of(!props.onChange),
        EditorView.contentAttributes.of({ "aria-label": props.label, tabindex: "0" }),
      ],
    });
  }, []);

  useLayoutEffect(() => {
    host.current?.append(view.dom);
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    if (text !== shown.current) {
      view.dispatch({ changes: difference(shown.current, text), annotations: isolateHistory.of("full") });
    }
    if (!tokens || tokens.text === text) view.dispatch({ effects: setHighlight.of({ tokens, hovered, selected }) });
  }, [text, tokens, hovered, selected]);

  useLayoutEffect(() => {
    if (tokens?.text === text && selected !== undefined && !view.hasFocus) reveal(view, tokens.starts[selected] ?? 0);
  }, [selected]);

  useUndoKeys(props.onChange && { undo: () => undo(view), redo: () => redo(view) });

  const showWhitespace = settings.whitespace.value;
  useLayoutEffect(() => {
    view.dispatch({ effects: whitespace.reconfigure(showWhitespace ? highlightWhitespace() : []) });
  }, [showWhitespace]);

  return <div ref={host} class="editor" data-whitespace={showWhitespace} />;
}

/** Replacing only what differs keeps the scroll position. */
function difference(before: string, after: string) {
  let from = 0;
  while (from < before.length && before[from] === after[from]) from++;
  let [to, end] = [before.length, after.length];
  while (to > from && end > from && before[to - 1] === after[end - 1]) [to, end] = [to - 1, end - 1];
  return { from, to, insert: after.slice(from, end) };
}

/** CodeMirror would scroll the whole page too, so it is asked only when the editor itself must move. */
function reveal(view: EditorView, position: number): void {
  const frame = view.scrollDOM.getBoundingClientRect();
  const place = view.coordsAtPos(position);
  if (place && place.top >= frame.top && place.bottom <= frame.bottom) return;
  view.dispatch({ effects: EditorView.scrollIntoView(position, { yMargin: 48 }) });
}
