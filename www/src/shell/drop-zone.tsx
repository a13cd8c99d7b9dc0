import { useSignal } from "@preact/signals";
import { FileUp } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { messageOf } from "../format.ts";
import { MAX_COMPARED } from "../schema.ts";
import { chooseFiles, NEW, picking, type Slot } from "../state/line-up.ts";
import { notice } from "../state/notice.ts";
import { settings } from "../state/settings.ts";
import { corpusFiles } from "../state/training.ts";
import { droppedFiles } from "../ui/files.ts";
import { Empty } from "../ui/layout.tsx";

const CORPUS = Symbol();

type Destination = Slot | typeof CORPUS;

/** Takes files and folders dropped anywhere on the page, and says beforehand what will become of them. */
export function DropZone() {
  const aim = useSignal<Destination>();

  useEffect(() => {
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation(); // Or an editor would paste the file's content.
      const destination = destinationAt(event.target as Element);
      if (event.type === "dragover") aim.value = destination;
      else if (!event.relatedTarget) aim.value = undefined;
      if (event.type === "drop") void take(event.dataTransfer, destination);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, handle, { capture: true });
  }, []);

  const destination = aim.value;
  if (destination === undefined) return null;
  return (
    <div class="drop-zone">
      {destination === CORPUS ? (
        <Empty icon={FileUp} title="Drop a corpus">
          <p>Text files, or a folder of them.</p>
        </Empty>
      ) : (
        <Empty icon={FileUp} title={destination === NEW ? "Drop to add a tokenizer" : `Drop to replace ${destination}`}>
          <p>A tokenizer.json, a SentencePiece model, a rank file, a GGUF model, or a model’s folder.</p>
        </Empty>
      )}
    </div>
  );
}

/** The open picker decides, or else what is under the pointer, or else the view. */
function destinationAt(target: Element): Destination {
  const [view, names] = [settings.view.value, settings.tokenizers.value];
  const slot = picking.value ?? target.closest<HTMLElement>("[data-slot]")?.dataset.slot;
  if (slot !== undefined) return slot;
  if (view === "train") return CORPUS;
  return view === "compare" && names.length < MAX_COMPARED ? NEW : names[0];
}

async function take(transfer: DataTransfer, destination: Destination): Promise<void> {
  picking.value = undefined;
  try {
    const files = await droppedFiles(transfer);
    if (files.length === 0) throw new Error("The folder has no files.");
    if (destination === CORPUS) corpusFiles.value = files;
    else await chooseFiles(files, destination);
  } catch (error) {
    notice.value = { title: "Nothing was opened", detail: messageOf(error) };
  }
}
