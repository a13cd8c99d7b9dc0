import { ArrowRight, Download, Sprout, Square } from "lucide-preact";
import { Editor } from "../../editor/editor.tsx";
import { scrollTogether } from "../../editor/scroll-together.ts";
import { messageOf, number, percent, plural } from "../../format.ts";
import { engine, query } from "../../state/engine.ts";
import { addressOf } from "../../state/history.ts";
import { choose } from "../../state/line-up.ts";
import { notice } from "../../state/notice.ts";
import { open } from "../../state/tokenizers.ts";
import { progress, type Result, result, setback, stop } from "../../state/training.ts";
import { HUES } from "../../tokens.ts";
import { Button } from "../../ui/controls.tsx";
import { Chip, Empty, Panel, Problem, Stats } from "../../ui/layout.tsx";

const beforeAndAfter = query(
  () => {
    const { base, name = "", sample = "" } = result.value ?? {};
    return base ? { tokenizers: [base, name], text: sample, special: false } : undefined;
  },
  async (request) => {
    await Promise.all(request.tokenizers.map((name) => open({ name })));
    return engine.compare(request);
  },
);

export function ResultPanel() {
  return (
    <Panel title="Result">
      {progress.value && <Progress {...progress.value} />}
      {setback.value && <Problem {...setback.value} />}
      {result.value ? (
        <Trained {...result.value} />
      ) : (
        <Empty icon={Sprout} title="Nothing trained yet">
          <p>Start training, and the new vocabulary appears here.</p>
        </Empty>
      )}
    </Panel>
  );
}

function Progress({ phase, fraction }: { phase: string; fraction?: number }) {
  return (
    <div class="train-progress">
      <strong role="status">{phase}</strong>
      <span>{fraction !== undefined && percent(fraction)}</span>
      <Button icon={Square} label="Cancel" onClick={stop} />
      <progress aria-label="Training" value={fraction} />
    </div>
  );
}

function Trained({ name, base, vocabSize, learnt, seconds, preview, downloads }: Result) {
  const tryOut = async () => {
    if (await choose({ name })) location.hash = addressOf("tokens");
  };
  return (
    <>
      <Stats
        values={{
          "Tokens in the vocabulary": vocabSize,
          ...(base && { New: learnt }),
          "Trained in": `${number(seconds)} s`,
        }}
      />
      <ul class={base ? "learnt brief" : "learnt"} tabIndex={0} aria-label="Some of the tokens">
        {preview.map(([id, label], index) => (
          <li key={id}>
            <Chip tint={index % HUES}>{label}</Chip>
          </li>
        ))}
      </ul>
      {base && <BeforeAndAfter />}
      <footer class="train-actions">
        {downloads.map((file) => (
          <Button key={file} icon={Download} label={file} onClick={() => download(name, file)} />
        ))}
        <Button kind="primary" icon={ArrowRight} label="Try it" onClick={tryOut} />
      </footer>
    </>
  );
}

/** The start of the corpus, as the tokenizer cut it before it was extended and as it does now. */
function BeforeAndAfter() {
  const { value: [before, after] = [], error } = beforeAndAfter.value;
  if (error) return <Problem title="Before and after cannot be shown" detail={error} />;
  if (!before) return null;
  const saving =
    after.ids.length < before.ids.length ? `, ${percent(1 - after.ids.length / before.ids.length)} fewer` : "";
  return (
    <div class="before-after" onScrollCapture={scrollTogether}>
      <h3>
        Before <small>{plural(before.ids.length, "token")} in the corpus’s start</small>
      </h3>
      <Editor label="Before" text={before.text} tokens={before} />
      <h3>
        After <small>{plural(after.ids.length, "token") + saving}</small>
      </h3>
      <Editor label="After" text={after.text} tokens={after} />
    </div>
  );
}

async function download(name: string, file: string): Promise<void> {
  try {
    if (!(await open({ name }))) return;
    const href = URL.createObjectURL(await engine.exported(name, file));
    Object.assign(document.createElement("a"), { href, download: file }).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    notice.value = { title: `Could not write ${file}`, detail: messageOf(error) };
  }
}
