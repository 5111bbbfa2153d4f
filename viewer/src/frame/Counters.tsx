import type { GraphMap } from "../api/types";
import { go, GROWTHS, view } from "../state/view";
import { dayText } from "../time";
import { number } from "../words";

const MEANINGS = {
  records: "Highlight the records that were added",
  links: "Highlight the links that were made or ended",
  revisions: "Highlight the records that were revised",
};

export function Counters({ map: { totals, today, calendar } }: { map: GraphMap }) {
  const { today: marked } = view.value;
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
