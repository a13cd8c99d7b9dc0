import { signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { Editor } from "../../editor/editor.tsx";
import { plural } from "../../format.ts";
import { engine, query } from "../../state/engine.ts";
import { settings } from "../../state/settings.ts";
import { current } from "../../state/tokenizers.ts";
import { Button } from "../../ui/controls.tsx";
import { Dialog, Problem } from "../../ui/layout.tsx";

/** Turns pasted ids back into text. */
export function DecodeDialog({ initial, onClose }: { initial: string; onClose: () => void }) {
  const list = useMemo(() => signal(initial), []);
  const decoded = useMemo(
    () => query(() => current.value && { tokenizer: current.value.name, list: list.value }, engine.decode),
    [],
  );
  const { value: tokens, error } = decoded.value;
  const text = tokens?.text ?? "";
  const adopt = () => {
    settings.text.value = tokens?.typed ?? "";
    onClose();
  };
  return (
    <Dialog title="Decode ids" onClose={onClose}>
      <textarea
        autofocus
        class="id-list"
        aria-label="Ids to decode"
        placeholder="Paste ids, such as [13225, 11, 2375]"
        rows={4}
        value={list.value}
        onInput={(event) => (list.value = event.currentTarget.value)}
      />
      <div class="decoded">
        {error ? (
          <Problem title="These ids cannot be decoded" detail={error} />
        ) : (
          <Editor label="Decoded text" placeholder="The text appears here." text={text} tokens={tokens} />
        )}
      </div>
      <footer>
        <span>
          {plural(tokens?.ids.length ?? 0, "id")} of {current.value?.name}
        </span>
        <Button kind="primary" label="Use as the text" disabled={!tokens?.typed} onClick={adopt} />
      </footer>
    </Dialog>
  );
}
