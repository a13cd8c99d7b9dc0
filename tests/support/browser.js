import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome.exe"];
const MAC_APP = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

/** The browser that CHROME_PATH names, else the first Chromium or Chrome on PATH. */
export function findChromium() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const found = process.env.CHROME_PATH || [...onPath, MAC_APP].find(existsSync);
  if (!found) throw new Error("The browser tests need Chromium or Chrome. Put it on PATH, or set CHROME_PATH to it.");
  return found;
}

/** A headless Playwright browser. Close it after use. */
export const launchChromium = (options) => chromium.launch({ executablePath: findChromium(), ...options });
