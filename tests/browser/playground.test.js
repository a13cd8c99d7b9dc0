import { launchChromium } from "../support/browser.js";
import { runIn } from "./playground/driver.js";
import "./playground/layers.js";
import "./playground/suite.js";

runIn(launchChromium);
