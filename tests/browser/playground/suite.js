// The playground's tests. They are one run, so that they share one build of the site and one browser.
import "./views/tokens.js";
import "./views/inside.js";
import "./views/vocabulary.js";
import "./views/compare.js";
import "./views/batch.js";
import "./views/chat.js";
import "./views/train.js";
import "./shell/choosing.js";
import "./shell/keeping.js";
import "./shell/links.js";
import "./shell/looks.js";
