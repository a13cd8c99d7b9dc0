import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";
import { serve } from "./server.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome.exe"];
const MAC_APP = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

const onPath = (names) =>
  process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));

/** The browser that CHROME_PATH names, else the first Chromium or Chrome on PATH. */
export function findChromium() {
  const found = process.env.CHROME_PATH || [...onPath(NAMES), MAC_APP].find(existsSync);
  if (!found) throw new Error("The browser tests need Chromium or Chrome. Put it on PATH, or set CHROME_PATH to it.");
  return found;
}

/** A headless Playwright browser. Close it after use. */
export const launchChromium = (options) => chromium.launch({ executablePath: findChromium(), ...options });

/** The Firefox on PATH, headless, which Playwright drives over WebDriver BiDi. Close it after use. */
export async function launchFirefox() {
  const executablePath = onPath(["firefox", "firefox-esr"]).find(existsSync);
  if (!executablePath) throw new Error("These tests need Firefox on PATH.");
  // With a proxy that answers nothing, Firefox's own background requests never leave the machine.
  const deadEnd = await serve((_, response) => response.writeHead(403).end());
  const { hostname, port } = new URL(deadEnd.url);
  const proxy = { type: 1, http: hostname, http_port: +port, ssl: hostname, ssl_port: +port };
  const preferences = Object.entries({ ...proxy, failover_direct: false, allow_bypass: false });
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath,
    firefoxUserPrefs: {
      ...Object.fromEntries(preferences.map(([name, value]) => [`network.proxy.${name}`, value])),
      "dom.events.testing.asyncClipboard": true,
      // That panel would take the keyboard.
      "browser.download.alwaysOpenPanel": false,
    },
  });
  // Playwright sets each new context's colour scheme, by a command that Firefox ESR does not have yet.
  const session = browser._connection.toImpl(browser)._browserSession;
  const send = session.send.bind(session);
  session.send = async (method, params) => method !== "emulation.setMediaFeaturesOverride" && send(method, params);
  return browser.on("disconnected", deadEnd.close);
}
