// Light or dark: as the system has it, until the reader chooses.

const STORED = "skviz-theme";
const systemIsDark = window.matchMedia("(prefers-color-scheme: dark)");

function apply(player) {
  document.documentElement.dataset.theme =
    localStorage.getItem(STORED) ?? (systemIsDark.matches ? "dark" : "light");
  player.emit("theme");
}

export function mountTheme(player) {
  apply(player);
  systemIsDark.addEventListener("change", () => apply(player));
}

export function toggleTheme(player) {
  localStorage.setItem(
    STORED,
    document.documentElement.dataset.theme === "dark" ? "light" : "dark",
  );
  apply(player);
}
