import { ArrowRight, Download, FileText, FolderOpen, Play, Sprout, Square } from "lucide-preact";
import { Editor } from "../../editor/editor.tsx";
import { megabytes, number, percent } from "../../format.ts";
import { MAX_VOCAB_SIZE, settings, update } from "../../state/settings.ts";
import { chooseFiles } from "../../state/tokenizers.ts";
import { HUES } from "../../tokens.ts";
import { Button, FileButton, NumberField, Segments } from "../../ui/controls.tsx";
import { Chip, Empty, Panel, Problem, Stats } from "../../ui/layout.tsx";
import type { Trained } from "../../worker/trainer.worker.ts";
import { corpusFiles, corpusText, start, stop, training } from "./training.ts";
import "./train.css";

const KINDS = {
  "byte-bpe": "Byte BPE",
  bpe: "BPE",
  unigram: "Unigram",
  wordpiece: "WordPiece",
  word: "Word",
  char: "Character",
};

const DESCRIPTIONS: typeof KINDS = {
  "byte-bpe": "Starts from bytes and merges the commonest pair, again and again, as GPT does.",
  bpe: "Merges characters, and falls back on bytes for rare ones, as Llama 2 does.",
  unigram: "Starts from many pieces and prunes the least useful, as T5 does.",
  wordpiece: "Splits lower-cased words into a stem and ##continuations, as BERT does.",
  word: "Keeps the commonest words whole. All others are unknown.",
  char: "One token for each character.",
};

export function TrainView() {
  return (
    <div class="view train-view">
      <Corpus />
      <Options />
      <Panel title="Result">
        <Outcome />
      </Panel>
    </div>
  );
}

function Corpus() {
  const files = corpusFiles.value;
  return (
    <Panel
      title="Corpus"
      class="corpus"
      actions={
        <FileButton icon={FolderOpen} label="Open text files" onFiles={(chosen) => (corpusFiles.value = chosen)} />
      }
    >
      {files.length > 0 ? (
        <Empty icon={FileText} title={files.map(({ name }) => name).join(", ")}>
          <p>{megabytes(files.reduce((sum, { size }) => sum + size, 0))}</p>
          <Button label="Use typed text instead" onClick={() => (corpusFiles.value = [])} />
        </Empty>
      ) : (
        <Editor
          label="Corpus"
          placeholder="Paste a corpus…"
          text={corpusText.value}
          onChange={(text) => (corpusText.value = text)}
        />
      )}
      <footer>Paste text, or drop files on the page. A megabyte or more gives a useful vocabulary.</footer>
    </Panel>
  );
}

function Options() {
  const { model, vocabSize } = settings.train.value;
  const isRunning = training.value.state === "running";
  return (
    <Panel title="Options">
      <div class="train-options">
        <Segments
          label="Kind"
          options={KINDS}
          value={model}
          onChange={(kind) => update(settings.train, { model: kind })}
        />
        <p class="muted">{DESCRIPTIONS[model]}</p>
        <NumberField
          label="Vocabulary size"
          min={1}
          max={MAX_VOCAB_SIZE}
          value={vocabSize}
          onChange={(size) => update(settings.train, { vocabSize: size })}
        />
        <Button
          {...(isRunning
            ? { label: "Cancel", icon: Square, onClick: stop }
            : { label: "Start training", icon: Play, kind: "primary", onClick: start })}
        />
      </div>
    </Panel>
  );
}

function Outcome() {
  const run = training.value;
  switch (run.state) {
    case "idle":
      return (
        <Empty icon={Sprout} title="Nothing trained yet">
          <p>Start training, and the new vocabulary appears here.</p>
        </Empty>
      );
    case "running":
      return (
        <div class="train-progress">
          <strong role="status">{run.phase}</strong>
          <span>{run.fraction !== undefined && percent(run.fraction)}</span>
          <progress aria-label="Training" value={run.fraction} />
        </div>
      );
    case "failed":
      return <Problem title="Training failed" detail={run.error} />;
    case "done":
      return <Vocabulary {...run} />;
  }
}

function Vocabulary({ name, vocabSize, seconds, preview, files }: Trained & { name: string }) {
  const tryOut = async () => {
    await chooseFiles(files, 0, name);
    settings.view.value = "tokens";
  };
  return (
    <>
      <Stats values={{ "Tokens in the vocabulary": vocabSize, "Trained in": `${number(seconds)} s` }} />
      <ul class="vocabulary" tabIndex={0} aria-label="Some of the tokens">
        {Array.from(preview, ([id, label], index) => (
          <li key={id}>
            <Chip tint={index % HUES}>{label}</Chip>
          </li>
        ))}
      </ul>
      <footer class="train-actions">
        <Button
          icon={Download}
          label="Download tokenizer.json"
          onClick={() => download(files.find((file) => file.name === "tokenizer.json") as File)}
        />
        <Button kind="primary" icon={ArrowRight} label="Try it" onClick={tryOut} />
      </footer>
    </>
  );
}

function download(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  URL.revokeObjectURL(href);
}
