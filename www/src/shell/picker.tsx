// Choosing a tokenizer: from the catalog, by any Hub id, or from files.

import { useSignal } from "@preact/signals";
import { Check, ChevronsUpDown, FileUp, FolderOpen, Search, SearchX } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { BUNDLED, type Entry, EXACT, entryFor, ON_HUB, relevance } from "../catalog.ts";
import { plural } from "../format.ts";
import { hubPlaceOf, nameOf } from "../names.ts";
import { choose, chooseFiles, picking, type Slot } from "../state/line-up.ts";
import { settings } from "../state/settings.ts";
import { current, loading, opened } from "../state/tokenizers.ts";
import { FileButton } from "../ui/controls.tsx";
import { Dialog, Empty } from "../ui/layout.tsx";
import "./picker.css";

type Option = Pick<Entry, "name"> & Partial<Entry>;

/** The button that always says which vocabulary is in use. */
export function CurrentTokenizer() {
  const name = settings.tokenizers.value[0];
  const facts = current.value
    ? [entryFor(name)?.family, plural(current.value.vocabSize, "id")]
    : [loading.value.has(name) ? "Opening…" : "Not open"];
  return (
    <button
      type="button"
      class="current-tokenizer"
      aria-haspopup="dialog"
      data-slot={name}
      onClick={() => (picking.value = name)}
    >
      <span class="unseen">Tokenizer: </span>
      <strong>{name}</strong>
      <small>{facts.filter(Boolean).join(" · ")}</small>
      <ChevronsUpDown aria-hidden />
    </button>
  );
}

export function Picker() {
  const slot = picking.value;
  return slot === undefined ? null : <PickerDialog slot={slot} onClose={() => (picking.value = undefined)} />;
}

function PickerDialog({ slot, onClose }: { slot: Slot; onClose: () => void }) {
  const search = useSignal("");
  const active = useSignal(0);
  const groups = groupsFor(search.value.trim());
  const options = groups.flatMap(([, members]) => members);
  const idOf = (option: Option) => `option-${options.indexOf(option)}`;

  const pick = ({ name }: Option) => {
    void choose({ name }, slot);
    onClose();
  };
  const onFiles = (files: File[]) => {
    void chooseFiles(files, slot);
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
          placeholder="Search, or paste any Hub id or address"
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
                {option.name === slot && <Check aria-label="in use" />}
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
        <span>Or drop files or a folder here.</span>
        <div class="buttons">
          <FileButton icon={FileUp} label="Open files" onFiles={onFiles} />
          <FileButton icon={FolderOpen} label="Open a folder" folder onFiles={onFiles} />
        </div>
      </footer>
    </Dialog>
  );
}

/** The best match comes first, since Enter picks it. */
function groupsFor(typed: string): [title: string, members: Option[]][] {
  const place = hubPlaceOf(typed);
  const search = place ? nameOf(place) : typed;
  const isNew = place && !entryFor(search) && !opened.value.has(search);
  const byId = { name: search };
  // An id with an owner is meant as it stands, though a longer one in the catalog may start with it.
  const score = (option: Option) =>
    option !== byId ? relevance(option, search) : search.includes("/") ? EXACT - 0.5 : 0.5;
  const ranked = (options: Option[]) => options.filter(score).sort((a, b) => score(b) - score(a));

  const own = [...opened.value.keys()].filter((name) => !entryFor(name)).map((name) => ({ name }));
  const groups: [string, Option[]][] = [
    ["Yours", ranked(own)],
    ["Built in", ranked(BUNDLED)],
    ["From the Hugging Face Hub", ranked(ON_HUB)],
    ["By its Hub id", isNew ? [byId] : []],
  ];
  return groups.filter(([, members]) => members.length > 0).sort(([, [a]], [, [b]]) => score(b) - score(a));
}
