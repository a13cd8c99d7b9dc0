import "./theme.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./shell/app.tsx";
import { restoreTheme } from "./shell/theme.ts";
import { followHistory } from "./state/history.ts";
import { openOnDemand } from "./state/line-up.ts";
import { settings } from "./state/settings.ts";
import { guardAgainstLoss } from "./state/storage.ts";
import { keepLocal } from "./state/tokenizers.ts";
import { progress, result } from "./state/training.ts";

restoreTheme();
followHistory();
effect(() => {
  const { name = "", base = "" } = result.value ?? {};
  keepLocal([...settings.tokenizers.value, name, base]);
});
guardAgainstLoss(() => progress.value !== undefined);
openOnDemand();
render(<App />, document.body);
