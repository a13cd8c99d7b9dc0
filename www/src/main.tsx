import "./theme.css";
import { render } from "preact";
import { App } from "./shell/app.tsx";
import { followLinks } from "./state/link.ts";
import { openOnDemand } from "./state/tokenizers.ts";

followLinks();
openOnDemand();
render(<App />, document.body);
