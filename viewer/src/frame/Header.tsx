import type { Status } from "../api/types";
import { Go } from "../parts/links";
import { dark, toggleTheme } from "../state/theme";
import { isBrowsing, NOWHERE, view } from "../state/view";
import { number } from "../words";
import { SearchBox } from "./SearchBox";

const SUN =
  "M8 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6M8 1v1.5M8 13.5V15M1 8h1.5M13.5 8H15M3 3l1 1M12 12l1 1M3 13l1-1M12 4l1-1";
const MOON = "M13.5 9.5A6 6 0 0 1 6.5 2.5a6 6 0 1 0 7 7Z";
const NAMES = {
  overview: "Overview",
  conversations: "Conversations",
  told: "Told",
  map: "Map",
  list: "List",
  inbox: "Inbox",
  activity: "Activity",
};

export function Header({ status }: { status?: Status }) {
  const here = view.value.page;
  const badges: Record<string, number | null | undefined> = {
    inbox: status?.inbox,
    activity: status?.failures,
  };
  const theme = dark.value ? "Use the light theme" : "Use the dark theme";
  return (
    <header class="top">
      <h1>
        <img src="icon.svg" alt="" width={24} height={24} /> <span>Grove</span>
      </h1>
      <nav aria-label="Pages">
        {(Object.keys(NAMES) as (keyof typeof NAMES)[]).map((page) => (
          <Go
            to={isBrowsing(page) && isBrowsing(here) ? { page } : { ...NOWHERE, page }}
            aria-current={here === page}
          >
            {NAMES[page]}
            {!!badges[page] && <span class={`badge ${page}`}>{number(badges[page])}</span>}
          </Go>
        ))}
      </nav>
      <SearchBox />
      <button class="bare" aria-label={theme} title={theme} onClick={toggleTheme}>
        <svg class="icon" viewBox="0 0 16 16">
          <path d={dark.value ? SUN : MOON} />
        </svg>
      </button>
    </header>
  );
}
