// The page follows the system's theme until the user switches it, and remembers that on this device.

const KEY = "subword theme";
const root = document.documentElement;

export function restoreTheme(): void {
  withStorage((storage) => {
    if (KEY in storage) root.dataset.theme = storage[KEY];
  });
}

export function toggleTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  withStorage((storage) => (storage[KEY] = root.dataset.theme));
}

function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    // The browser blocks storage, so the choice lasts for this visit.
  }
}
