import { runIn } from "../browser/playground/driver.js";
import { launchFirefox } from "../support/browser.js";
import "../browser/playground/suite.js";

runIn(launchFirefox);
