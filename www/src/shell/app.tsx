// The frame around the views.

import {
  BookA,
  Columns2,
  GraduationCap,
  Grid3x3,
  Link,
  MessagesSquare,
  Network,
  SunMoon,
  Type,
  X,
} from "lucide-preact";
import { isBundled } from "../catalog.ts";
import { megabytes } from "../format.ts";
import { addressOf } from "../state/history.ts";
import { makeLink } from "../state/link.ts";
import { notice } from "../state/notice.ts";
import { settings } from "../state/settings.ts";
import { cancel, loading } from "../state/tokenizers.ts";
import { Button, CopyButton } from "../ui/controls.tsx";
import { Problem } from "../ui/layout.tsx";
import { BatchView } from "../views/batch/batch.tsx";
import { ChatView } from "../views/chat/chat.tsx";
import { CompareView } from "../views/compare/compare.tsx";
import { InsideView } from "../views/inside/inside.tsx";
import { TokensView } from "../views/tokens/tokens.tsx";
import { TrainView } from "../views/train/train.tsx";
import { VocabularyView } from "../views/vocabulary/vocabulary.tsx";
import { DropZone } from "./drop-zone.tsx";
import { CurrentTokenizer, Picker } from "./picker.tsx";
import { toggleTheme } from "./theme.ts";
import "./app.css";

const VIEWS = {
  tokens: {
    tab: "Tokens",
    icon: Type,
    View: TokensView,
    title: "See how text becomes tokens",
    lede: "Type or paste anything. It never leaves your browser.",
  },
  inside: {
    tab: "Inside",
    icon: Network,
    View: InsideView,
    title: "Look inside a token",
    lede: "Select one, and follow it through every stage.",
  },
  vocabulary: {
    tab: "Vocab",
    icon: BookA,
    View: VocabularyView,
    title: "Browse the vocabulary",
    lede: "Every token that the model has, and how each is built.",
  },
  compare: {
    tab: "Compare",
    icon: Columns2,
    View: CompareView,
    title: "Compare tokenizers",
    lede: "The same text, coloured only where they cut it differently.",
  },
  batch: {
    tab: "Batch",
    icon: Grid3x3,
    View: BatchView,
    title: "Make a batch",
    lede: "Each line becomes a row of a model’s input.",
  },
  chat: {
    tab: "Chat",
    icon: MessagesSquare,
    View: ChatView,
    title: "See what a chat model reads",
    lede: "A template turns the conversation into one run of tokens.",
  },
  train: {
    tab: "Train",
    icon: GraduationCap,
    View: TrainView,
    title: "Train your own tokenizer",
    lede: "It learns from your corpus, here in the browser.",
  },
};

export function App() {
  const { View, title, lede } = VIEWS[settings.view.value];
  return (
    <>
      <header class="masthead">
        <p class="wordmark">
          <span class="tint-violet">sub</span>
          <span class="tint-amber">word</span> <small>playground</small>
        </p>
        <Tabs />
        <div class="actions">
          <Button kind="icon" icon={SunMoon} label="Switch between light and dark" onClick={toggleTheme} />
          <CopyButton icon={Link} label="Share" text={makeLink} />
        </div>
      </header>
      <main>
        <div class="intro">
          <hgroup>
            <h1>{title}</h1>
            <p>{lede}</p>
          </hgroup>
          <CurrentTokenizer />
        </div>
        <Notice />
        <View />
        <Downloads />
        <Picker />
        <DropZone />
      </main>
    </>
  );
}

function Tabs() {
  return (
    <nav aria-label="Views">
      {Object.entries(VIEWS).map(([view, { tab, icon: Icon }]) => (
        <a key={view} href={addressOf(view)} aria-current={view === settings.view.value && "page"}>
          <Icon aria-hidden />
          {tab}
        </a>
      ))}
    </nav>
  );
}

function Notice() {
  if (!notice.value) return null;
  return (
    <Problem {...notice.value}>
      <Button kind="icon" icon={X} label="Dismiss" onClick={() => (notice.value = undefined)} />
    </Problem>
  );
}

function Downloads() {
  return (
    <div class="downloads" role="status">
      {Array.from(loading.value, ([name, { loaded, total }]) => (
        <div key={name} class="panel">
          <strong>Opening {name}</strong>
          <span class="muted">{loaded > 0 && megabytes(loaded) + (total ? ` of ${megabytes(total)}` : "")}</span>
          <Button kind="icon" icon={X} label="Cancel" disabled={isBundled(name)} onClick={() => cancel(name)} />
          <progress aria-label={name} value={total ? loaded / total : undefined} />
        </div>
      ))}
    </div>
  );
}
