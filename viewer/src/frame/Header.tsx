import type { GraphMap, Status } from "../api/types";
import { Go } from "../parts/links";
import { dark, toggleTheme } from "../state/theme";
import { go, GROWTHS, isBrowsing, PAGES, view } from "../state/view";
import { dayText } from "../time";
import { capital, number } from "../words";

const SUN =
  "M8 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6M8 1v1.5M8 13.5V15M1 8h1.5M13.5 8H15M3 3l1 1M12 12l1 1M3 13l1-1M12 4l1-1";
const MOON = "M13.5 9.5A6 6 0 0 1 6.5 2.5a6 6 0 1 0 7 7Z";
const MEANINGS = {
  records: "Highlight the records that were added",
  links: "Highlight the links that were added",
  revisions: "Highlight the records that were revised",
};

export function Header({ map, status }: { map?: GraphMap; status?: Status }) {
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
        {PAGES.map((page) => (
          <Go to={{ page }} aria-current={view.value.page === page}>
            {capital(page)}
            {!!badges[page] && <span class={`badge ${page}`}>{number(badges[page])}</span>}
          </Go>
        ))}
      </nav>
      {map && <Counters map={map} />}
      <button class="bare" aria-label={theme} title={theme} onClick={toggleTheme}>
        <svg class="icon" viewBox="0 0 16 16">
          <path d={dark.value ? SUN : MOON} />
        </svg>
      </button>
    </header>
  );
}

function Counters({ map: { totals, today, calendar } }: { map: GraphMap }) {
  const { page, today: marked } = view.value;
  const noun = (count: number, plural: string) => (count === 1 ? plural.slice(0, -1) : plural);
  return (
    <div class="counters">
      <p class="totals">
        <span>
          <b>{number(totals.records)}</b> {noun(totals.records, "records")}
        </span>
        <span>
          <b>{number(totals.links)}</b> {noun(totals.links, "links")}
        </span>
        <span title="Not ended, shelved or prospective, and still valid">
          <b>{number(totals.active)}</b> active
        </span>
      </p>
      <div class="growth" role="group" aria-label="The day's growth">
        <span>{today.day === calendar.today ? "Today" : dayText(today.day)}</span>
        {GROWTHS.map((kind) => (
          <button
            title={MEANINGS[kind]}
            aria-pressed={marked === kind}
            disabled={!today[kind] && marked !== kind}
            onClick={() =>
              go({
                today: marked === kind ? null : kind,
                focus: null,
                page: isBrowsing(page) ? page : "map",
              })
            }
          >
            <b>
              {kind === "revisions" ? "" : "+"}
              {number(today[kind])}
            </b>{" "}
            {noun(today[kind], kind)}
          </button>
        ))}
      </div>
    </div>
  );
}
