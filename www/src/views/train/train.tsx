import { FileText, FolderOpen, Play } from "lucide-preact";
import { Editor } from "../../editor/editor.tsx";
import { megabytes, plural } from "../../format.ts";
import { MAX_VOCAB_SIZE } from "../../schema.ts";
import { bind, settings } from "../../state/settings.ts";
import { corpusFiles, start } from "../../state/training.ts";
import { Button, FileButton, NumberField, Segments, Switch } from "../../ui/controls.tsx";
import { Panel } from "../../ui/layout.tsx";
import { ResultPanel } from "./result.tsx";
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

const MAX_LISTED_FILES = 200;

export function TrainView() {
  return (
    <div class="view train-view">
      <Corpus />
      <Options />
      <ResultPanel />
    </div>
  );
}

function Corpus() {
  const files = corpusFiles.value;
  const open = <FileButton icon={FolderOpen} label="Open text files" onFiles={(all) => (corpusFiles.value = all)} />;
  return (
    <Panel title="Corpus" class="corpus" actions={open}>
      {files.length > 0 ? (
        <Files files={files} />
      ) : (
        <>
          <Editor
            label="Corpus"
            placeholder="Paste a corpus…"
            text={settings.corpus.value}
            onChange={(text) => (settings.corpus.value = text)}
          />
          <footer>Paste text, or drop files on the page. A megabyte or more gives a useful vocabulary.</footer>
        </>
      )}
    </Panel>
  );
}

function Files({ files }: { files: File[] }) {
  return (
    <>
      <ul class="corpus-files" tabIndex={0} aria-label="Files of the corpus">
        {files.slice(0, MAX_LISTED_FILES).map(({ name }, index) => (
          <li key={index}>
            <FileText aria-hidden />
            {name}
          </li>
        ))}
        {files.length > MAX_LISTED_FILES && <li>and {plural(files.length - MAX_LISTED_FILES, "other")}</li>}
      </ul>
      <footer>
        {plural(files.length, "file")}, {megabytes(files.reduce((sum, { size }) => sum + size, 0))}
        <Button label="Use typed text instead" onClick={() => (corpusFiles.value = [])} />
      </footer>
    </>
  );
}

function Options() {
  const { model, extend } = settings.train.value;
  // As a form, it does not start while a number is out of range.
  const onSubmit = (event: Event) => {
    event.preventDefault();
    void start();
  };
  return (
    <Panel title="Options" actions={<Switch label="Extend the open tokenizer" {...bind(settings.train, "extend")} />}>
      <form class="train-options" onSubmit={onSubmit}>
        {!extend && <Segments label="Kind" options={KINDS} {...bind(settings.train, "model")} />}
        <p class="muted">
          {extend
            ? `Teaches ${settings.tokenizers.value[0]} further tokens from the corpus. No id moves.`
            : DESCRIPTIONS[model]}
        </p>
        <NumberField
          key={extend}
          label={extend ? "New tokens" : "Vocabulary size"}
          min={1}
          max={MAX_VOCAB_SIZE}
          {...bind(settings.train, extend ? "newTokens" : "vocabSize")}
        />
        <Button kind="primary" icon={Play} label="Start training" />
      </form>
    </Panel>
  );
}
