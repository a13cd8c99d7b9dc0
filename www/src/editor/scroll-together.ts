/** For an element around editors that hold the same text at the same width, so that one scroll position fits all. */
export function scrollTogether(event: Event): void {
  const source = event.target as HTMLElement;
  if (!source.matches(":hover, :focus-within")) return;
  for (const pane of (event.currentTarget as HTMLElement).querySelectorAll(".cm-scroller")) {
    if (pane !== source) pane.scrollTop = source.scrollTop;
  }
}
