import { Compartment, EditorState } from "@codemirror/state";
import { EditorView, highlightWhitespace, placeholder } from "@codemirror/view";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { settings } from "../state/settings.ts";
import { basics, type TokenHandlers, tokenEvents } from "./extensions.ts";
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

/** A text with its tokens drawn over it. Tokens of any other text than the one shown are ignored. */
export function Editor(props: Props) {
  const { text, tokens, hovered, selected } = props;
  const host = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  const shown = useRef(text);
  latest.current = props;

  const view = useMemo(() => {
    const reportChanges = EditorView.updateListener.of(({ docChanged, state }) => {
      if (!docChanged) return;
      shown.current = state.doc.toString();
      latest.current.onChange?.(shown.current);
    });
    return new EditorView({
      doc: text,
      extensions: [
        basics,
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
    if (text !== shown.current) view.dispatch({ changes: difference(shown.current, text) });
    if (!tokens || tokens.text === text) view.dispatch({ effects: setHighlight.of({ tokens, hovered, selected }) });
  }, [text, tokens, hovered, selected]);

  useLayoutEffect(() => {
    if (tokens?.text === text && selected !== undefined && !view.hasFocus) reveal(view, tokens.starts[selected] ?? 0);
  }, [selected]);

  const showWhitespace = settings.whitespace.value;
  useLayoutEffect(() => {
    view.dispatch({ effects: whitespace.reconfigure(showWhitespace ? highlightWhitespace() : []) });
  }, [showWhitespace]);

  return <div ref={host} class="editor" data-whitespace={showWhitespace} />;
}

/** Replacing only from the first difference on keeps the scroll position. */
function difference(before: string, after: string) {
  let from = 0;
  while (from < before.length && before[from] === after[from]) from++;
  return { from, to: before.length, insert: after.slice(from) };
}

/** CodeMirror would scroll the whole page too, so it is asked only when the editor itself must move. */
function reveal(view: EditorView, position: number): void {
  const frame = view.scrollDOM.getBoundingClientRect();
  const place = view.coordsAtPos(position);
  if (place && place.top >= frame.top && place.bottom <= frame.bottom) return;
  view.dispatch({ effects: EditorView.scrollIntoView(position, { yMargin: 48 }) });
}
