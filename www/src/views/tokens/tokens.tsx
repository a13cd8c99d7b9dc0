import { useSignal } from "@preact/signals";
import { ArrowLeftRight, Copy, TextCursorInput } from "lucide-preact";
import { settings } from "../../state/settings.ts";
import { hovered, selected, tokenized } from "../../state/tokens.ts";
import { Button, CopyButton } from "../../ui/controls.tsx";
import { Empty, Panel, Problem, Stats } from "../../ui/layout.tsx";
import { IdGrid } from "../id-grid.tsx";
import { TokenPanel } from "../inside/token-panel.tsx";
import { TextPanel } from "../text-panel.tsx";
import { DecodeDialog } from "./decode-dialog.tsx";
import "./tokens.css";

export function TokensView() {
  return (
    <div class="view tokens-view">
      <TextPanel />
      <IdsPanel />
      <TokenPanel />
    </div>
  );
}

function IdsPanel() {
  const { value: tokens, error } = tokenized.value;
  /** The list of ids that the decoder opened with, while it is open. */
  const decoding = useSignal<string>();
  const decodePasted = (event: ClipboardEvent) => {
    event.preventDefault(); // Or the browser would paste them again, into the dialog that has opened.
    decoding.value = event.clipboardData?.getData("text") ?? "";
  };
  const actions = (
    <>
      <CopyButton
        kind="quiet"
        icon={Copy}
        label="Copy ids"
        disabled={!tokens}
        text={() => `[${tokens?.ids.join(", ")}]`}
      />
      <Button kind="quiet" icon={ArrowLeftRight} label="Decode ids" onClick={() => (decoding.value = "")} />
    </>
  );
  return (
    <Panel title="Ids" class="ids-panel" actions={actions}>
      <Stats values={{ Tokens: tokens?.ids.length, Characters: tokens?.characters, Bytes: tokens?.bytes }} />
      {error && <Problem title="This text cannot be tokenized" detail={error} />}
      {tokens?.ids.length === 0 && (
        <Empty icon={TextCursorInput} title="No tokens yet">
          <p>Type something, or pick a sample.</p>
        </Empty>
      )}
      {tokens && tokens.ids.length > 0 && (
        <IdGrid
          label="Token ids"
          ids={tokens.ids}
          labelOf={(id) => tokens.labels.get(id)}
          tintAt={(index) => tokens.tints[index]}
          active={selected.value}
          hovered={hovered.value}
          onSelect={(index) => (settings.token.value = index)}
          onHover={(index) => (hovered.value = index)}
          onPaste={decodePasted}
        />
      )}
      {decoding.value !== undefined && (
        <DecodeDialog initial={decoding.value} onClose={() => (decoding.value = undefined)} />
      )}
    </Panel>
  );
}
