// The one message that the page shows above the view, until it is dismissed or replaced.

import { signal } from "@preact/signals";

export const notice = signal<{ title: string; detail: string }>();
