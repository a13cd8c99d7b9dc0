import { useSignal } from "@preact/signals";
import { FileUp } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { settings } from "../state/settings.ts";
import { chooseFiles } from "../state/tokenizers.ts";
import { Empty } from "../ui/layout.tsx";
import { corpusFiles } from "../views/train/training.ts";

/** Takes files dropped anywhere on the page: a corpus in the Train view, and a tokenizer in the others. */
export function DropZone() {
  const dragging = useSignal(false);
  const takesCorpus = () => settings.view.value === "train";

  useEffect(() => {
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation(); // Or an editor would paste the file's content.
      dragging.value = event.type === "dragover" || event.relatedTarget !== null;
      const files = [...event.dataTransfer.files];
      if (event.type !== "drop" || files.length === 0) return;
      if (takesCorpus()) corpusFiles.value = files;
      else void chooseFiles(files);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, handle, { capture: true });
  }, []);

  if (!dragging.value) return null;
  return (
    <div class="drop-zone">
      <Empty icon={FileUp} title={takesCorpus() ? "Drop a corpus" : "Drop a tokenizer"}>
        <p>
          {takesCorpus()
            ? "One or more text files."
            : "A tokenizer.json, a SentencePiece model, a rank file, or a model’s files together."}
        </p>
      </Empty>
    </div>
  );
}
