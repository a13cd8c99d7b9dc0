// Choosing a tokenizer: from the catalog, by any Hub id, or from files.

import { signal, useSignal } from "@preact/signals";
import { Check, ChevronsUpDown, FolderOpen, Search, SearchX } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { BUNDLED, type Entry, entryFor, HUB_ID, ON_HUB } from "../catalog.ts";
import { plural } from "../format.ts";
import { settings } from "../state/settings.ts";
import { choose, chooseFiles, current, loading, opened } from "../state/tokenizers.ts";
import { FileButton } from "../ui/controls.tsx";
import { Dialog, Empty } from "../ui/layout.tsx";
import "./picker.css";

/** The place in the line-up that the picker is open for, if it is open. */
export const picking = signal<number>();

type Option = Pick<Entry, "name"> & Partial<Entry>;

/** The button that always says which vocabulary is in use. */
export function CurrentTokenizer() {
  const name = settings.tokenizers.value[0];
  const facts = current.value
    ? [entryFor(name)?.family, plural(current.value.vocabSize, "token")]
    : [loading.value.has(name) ? "Opening…" : "Not open"];
  return (
    <button type="button" class="current-tokenizer" aria-haspopup="dialog" onClick={() => (picking.value = 0)}>
      <span class="unseen">Tokenizer: </span>
      <strong>{name}</strong>
      <small>{facts.filter(Boolean).join(" · ")}</small>
      <ChevronsUpDown aria-hidden />
    </button>
  );
}

export function Picker() {
  const place = picking.value;
  return place === undefined ? null : <PickerDialog place={place} onClose={() => (picking.value = undefined)} />;
}

function PickerDialog({ place, onClose }: { place: number; onClose: () => void }) {
  const search = useSignal("");
  const active = useSignal(0);
  const groups = groupsFor(search.value.trim());
  const options = groups.flatMap(([, members]) => members);
  const idOf = (option: Option) => `option-${options.indexOf(option)}`;

  const pick = ({ name }: Option) => {
    void choose({ name }, place);
    onClose();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing || options.length === 0) return;
    if (event.key === "Enter") pick(options[active.value]);
    else if (event.key === "ArrowDown") active.value = (active.value + 1) % options.length;
    else if (event.key === "ArrowUp") active.value = (active.value || options.length) - 1;
    else return;
    event.preventDefault();
  };
  useLayoutEffect(() => {
    document.getElementById(`option-${active.value}`)?.scrollIntoView({ block: "nearest" });
  }, [active.value]);

  return (
    <Dialog title="Choose a tokenizer" onClose={onClose}>
      <div class="search">
        <Search aria-hidden />
        <input
          autofocus
          role="combobox"
          aria-label="Search, or type a Hub id"
          aria-expanded={options.length > 0}
          aria-controls="options"
          aria-activedescendant={options[active.value] && `option-${active.value}`}
          placeholder="Search, or type any Hub id"
          autocapitalize="off"
          spellcheck={false}
          onKeyDown={onKeyDown}
          onInput={(event) => {
            search.value = event.currentTarget.value;
            active.value = 0;
          }}
        />
      </div>
      <div id="options" role="listbox" aria-label="Tokenizers" hidden={options.length === 0}>
        {groups.map(([title, members]) => (
          <div key={title} role="group" aria-label={title} data-title={title}>
            {members.map((option) => (
              <div
                key={option.name}
                id={idOf(option)}
                role="option"
                aria-selected={option === options[active.value]}
                onClick={() => pick(option)}
              >
                <code>{option.name}</code>
                {option.name === settings.tokenizers.value[place] && <Check aria-label="in use" />}
                <span>{option.usedBy}</span>
                <small>{option.family}</small>
              </div>
            ))}
          </div>
        ))}
      </div>
      {options.length === 0 && (
        <Empty icon={SearchX} title="Nothing matches">
          <p>A Hub id looks like google-bert/bert-base-cased.</p>
        </Empty>
      )}
      <footer>
        <span>Or drop files on the page.</span>
        <FileButton
          icon={FolderOpen}
          label="Open files"
          onFiles={(files) => {
            void chooseFiles(files, place);
            onClose();
          }}
        />
      </footer>
    </Dialog>
  );
}

function groupsFor(search: string): [title: string, members: Option[]][] {
  const id = search.replace(/^https:\/\/huggingface\.co\//, "");
  const terms = id.toLowerCase().split(/\s+/);
  const matches = ({ name, usedBy, family }: Option) => {
    return terms.every((term) => [name, usedBy, family].join(" ").toLowerCase().includes(term));
  };
  const own = [...opened.value.keys()].filter((name) => !entryFor(name)).map((name) => ({ name }));
  const isNewId = HUB_ID.test(id) && !entryFor(id) && !opened.value.has(id);
  const groups: [string, Option[]][] = [
    ["Yours", own.filter(matches)],
    ["Built in", BUNDLED.filter(matches)],
    ["From the Hugging Face Hub", ON_HUB.filter(matches)],
    ["By its Hub id", isNewId ? [{ name: id }] : []],
  ];
  return groups.filter(([, members]) => members.length > 0);
}
