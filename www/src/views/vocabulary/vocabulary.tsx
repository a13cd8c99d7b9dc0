import { computed } from "@preact/signals";
import { MousePointerClick, Search, SearchX } from "lucide-preact";
import { number } from "../../format.ts";
import { TOKEN_KINDS } from "../../schema.ts";
import { engine, query } from "../../state/engine.ts";
import { bind, settings, update } from "../../state/settings.ts";
import { current } from "../../state/tokenizers.ts";
import { SPECIAL } from "../../tokens.ts";
import { Select } from "../../ui/controls.tsx";
import { Chip, Empty, Panel, Problem } from "../../ui/layout.tsx";
import type { Listing } from "../../worker/vocabulary.ts";
import { IdGrid } from "../id-grid.tsx";
import { Facts, MakingOf } from "../inside/making.tsx";
import { find, tally } from "./search.ts";
import "./vocabulary.css";

const KINDS: Record<(typeof TOKEN_KINDS)[number], [name: string, tint: number]> = {
  letters: ["Letters", 0],
  digits: ["Digits", 1],
  symbols: ["Symbols", 2],
  whitespace: ["Whitespace", 4],
  bytes: ["Bytes", 3],
  special: ["Special", SPECIAL],
  added: ["Added", 5],
};

const tintOf = ({ kinds }: Listing, id: number) => KINDS[TOKEN_KINDS[kinds[id] ?? 0]][1];

const listed = query(() => current.value?.name, engine.list);

// Each apart, so that selecting a token does not search again.
const [search, kind, script] = (["search", "kind", "script"] as const).map((name) =>
  computed(() => settings.vocabulary.value[name]),
);
const found = computed(() => listed.value.value && find(listed.value.value, search.value, kind.value, script.value));

/** The selected token, or the best match if a search has left it out. */
const shownId = computed(() => {
  const { id } = settings.vocabulary.value;
  return found.value?.includes(id) ? id : found.value?.[0];
});

const lookedUp = query(() => {
  const [listing, id] = [listed.value.value, shownId.value];
  return listing && id !== undefined ? { tokenizer: listing.tokenizer, id } : undefined;
}, engine.lookUp);

const tallies = computed(() => {
  const listing = listed.value.value;
  return { kinds: tally(listing, "kinds"), scripts: tally(listing, "scripts") };
});

export function VocabularyView() {
  return (
    <div class="view vocabulary-view">
      <Browser />
      <Token />
    </div>
  );
}

function Browser() {
  const { value: listing, error } = listed.value;
  const ids = found.value;
  const count = ids && (
    <span class="muted" role="status">
      {number(ids.length)} of {number(listing?.ids.length ?? 0)}
    </span>
  );
  return (
    <Panel title="Vocabulary" class="browser" actions={count}>
      <Filters />
      {error && <Problem title="The vocabulary cannot be listed" detail={error} />}
      {ids?.length === 0 && (
        <Empty icon={SearchX} title="No token matches">
          <p>A word that is no token is cut into several. The Tokens view shows how.</p>
        </Empty>
      )}
      {listing && ids && ids.length > 0 && (
        <IdGrid
          // A new search starts at the top.
          key={`${kind.value} ${script.value} ${search.value}`}
          label="Tokens of the vocabulary"
          ids={ids}
          labelOf={(id) => listing.labels[id]}
          tintAt={(index) => tintOf(listing, ids[index])}
          active={ids.indexOf(shownId.value as number)}
          onSelect={(index) => update(settings.vocabulary, { id: ids[index] })}
        />
      )}
    </Panel>
  );
}

function Filters() {
  const { kinds, scripts } = tallies.value;
  const counted = <T extends string>(value: T, name: string, count = 0) =>
    count > 0 || value === kind.value || value === script.value
      ? [[value, `${name} (${number(count)})`] as [T, string]]
      : [];
  const kindOptions = TOKEN_KINDS.flatMap((name, place) => counted(name, KINDS[name][0], kinds[place]));
  const scriptOptions = (listed.value.value?.scriptNames ?? [])
    .map((name, place) => ({ name, count: scripts[place] }))
    .filter(({ name }) => name)
    .sort((a, b) => b.count - a.count)
    .flatMap(({ name, count }) => counted(name, name, count));
  return (
    <>
      <div class="search">
        <Search aria-hidden />
        <input
          type="search"
          aria-label="Search by text or id"
          placeholder="Search by text or id"
          autocapitalize="off"
          spellcheck={false}
          value={search.value}
          // No token has this id, so the best match is shown.
          onInput={(event) => update(settings.vocabulary, { search: event.currentTarget.value, id: 2 ** 32 })}
        />
      </div>
      <div class="filters">
        <Select label="Kind" options={[["", "Any"], ...kindOptions]} {...bind(settings.vocabulary, "kind")} />
        <Select label="Script" options={[["", "Any"], ...scriptOptions]} {...bind(settings.vocabulary, "script")} />
      </div>
    </>
  );
}

function Token() {
  const [listing, { value: token, error }] = [listed.value.value, lookedUp.value];
  const tint = listing && token ? tintOf(listing, token.making.id) : 0;
  return (
    <Panel title="Inside a token" class="token-panel">
      {error && <Problem title="This token cannot be explained" detail={error} />}
      {found.value?.length === 0 ? (
        <Empty icon={MousePointerClick} title="Nothing to look into" />
      ) : (
        token && (
          <div class="token-details">
            <Facts id={token.making.id} spelling={token.spelling} bytes={token.bytes}>
              <span class="headline">
                <Chip tint={tint}>{token.making.labels.get(token.making.id)}</Chip>
              </span>
            </Facts>
            <MakingOf making={token.making} kind={token.isAdded ? "added" : "model"} tint={tint} />
          </div>
        )
      )}
    </Panel>
  );
}
