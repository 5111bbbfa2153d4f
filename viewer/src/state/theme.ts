import { effect, signal } from "@preact/signals";

const KEY = "grove-theme";
const system = matchMedia("(prefers-color-scheme: dark)");

function wanted(): boolean {
  const chosen = localStorage.getItem(KEY);
  return chosen ? chosen === "dark" : system.matches;
}

export const dark = signal(wanted());
system.addEventListener("change", () => (dark.value = wanted()));
effect(() => {
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
});

/** Choosing what the system prefers goes back to following the system. */
export function toggleTheme(): void {
  dark.value = !dark.value;
  if (dark.value === system.matches) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, dark.value ? "dark" : "light");
}
