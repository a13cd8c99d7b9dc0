// Share links. The state is in the fragment, which browsers never send to a server.

import { number } from "../format.ts";
import { notice } from "./notice.ts";
import { DEFAULTS, fromFragment, settings, toFragment } from "./settings.ts";
import { opened } from "./tokenizers.ts";

/** Browsers and chat apps cut or refuse addresses not much longer than this. */
const MAX_LINK_LENGTH = 64_000;

/** Applies the address that the page opened with, and any that is pasted over it later. */
export function followLinks(): void {
  const follow = () => {
    const damaged = fromFragment(location.hash);
    if (damaged.length === 0) return;
    notice.value = {
      title: "Part of this link is damaged",
      detail: `The defaults stand in for: ${damaged.join(", ")}.`,
    };
  };
  addEventListener("hashchange", follow);
  follow();
}

/** Puts the state in the address bar, and only when asked, to keep the user's text out of their history. */
export function makeLink(): string {
  const local = settings.tokenizers.value.filter((name) => opened.value.get(name)?.local);
  const tokenizers = settings.tokenizers.value.filter((name) => !local.includes(name));
  const link = new URL(
    toFragment({ tokenizers: tokenizers.length > 0 ? tokenizers : DEFAULTS.tokenizers }),
    location.href,
  ).href;
  if (link.length > MAX_LINK_LENGTH) {
    throw new Error(
      `The link would have ${number(link.length)} characters, and the most is ${number(MAX_LINK_LENGTH)}. Shorten the text.`,
    );
  }
  if (local.length > 0) {
    notice.value = {
      title: `The link leaves out ${local.join(" and ")}`,
      detail: "A tokenizer from your own files stays on this device.",
    };
  }
  history.replaceState(null, "", link);
  return link;
}
