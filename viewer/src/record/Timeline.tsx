// A record's revisions, each drawn from when it was true to when it was learned.
import { useState } from "preact/hooks";
import type { History, Instant, Revision } from "../api/types";
import { Tag } from "../parts/notices";
import { go, type View } from "../state/view";
import { dayOf, daysBetween, timeText } from "../time";
import { capital, counted, flat, spaced, valueText } from "../words";

const FIRST_ROWS = 6;
const DEEDS: Record<string, string> = {
  retract: "Retracted",
  reinstate: "Reinstated",
  verify: "Checked",
  supersede: "Superseded",
  confirm: "Quote found in a person's turn",
  reject: "A claim was rejected",
};

export function Timeline({ history, shown }: { history: History; shown: View }) {
  const [all, setAll] = useState(false);
  const everything = [...history.revisions, ...history.links].toSorted((a, b) =>
    a.recorded_at.localeCompare(b.recorded_at),
  );
  const rows = all ? everything : history.revisions.slice(-FIRST_ROWS);
  const moments = rows.flatMap((row) => [trueFrom(row, history), row.recorded_at]).map(Date.parse);
  const [first, last] = [Math.min(...moments), Math.max(...moments)];
  const place = (moment: Instant) =>
    `${last > first ? (100 * (Date.parse(moment) - first)) / (last - first) : 0}%`;
  return (
    <section class="history">
      <h3>History</h3>
      <ol>
        {rows.map((row) => {
          const [valid, learned] = [trueFrom(row, history), row.recorded_at];
          const late = daysBetween(dayOf(valid), dayOf(learned));
          const unheard = shown.known_at !== null && dayOf(learned) > shown.known_at;
          return (
            <li key={`${row.subject} ${row.revision}`} class={unheard ? "unheard" : ""}>
              <p>
                <b dir="auto">{deed(row, history.id)}</b>{" "}
                <span class="soft">{[row.basis, row.author].filter(Boolean).join(" · ")}</span>{" "}
                {row.outcome !== "written" && <Tag word={fate(row, everything)} />}{" "}
                {row.withdrawn && <Tag word="withdrawn" />}{" "}
                {unheard && <Tag word="not yet known" />}
              </p>
              {row.reason && (
                <p class="soft" dir="auto">
                  {row.reason}
                </p>
              )}
              {last - first > 60_000 && (
                <svg class="span" aria-hidden="true">
                  <line x1="0" x2="100%" y1="7" y2="7" />
                  <line class="lag" x1={place(valid)} x2={place(learned)} y1="7" y2="7" />
                  <circle class="true" cx={place(valid)} cy="7" r="5.5" />
                  <circle class="learned" cx={place(learned)} cy="7" r="3" />
                </svg>
              )}
              <p class="when">
                <button
                  class="bare"
                  title="Show how things stood that day"
                  onClick={() => go({ valid_at: dayOf(valid), known_at: null })}
                >
                  <i class="true" />{" "}
                  {row.outcome === "written" && !row.withdrawn ? "True from" : "Claimed from"}{" "}
                  {timeText(valid)}
                </button>
                <button
                  class="bare"
                  title="Show what Grove believed that day"
                  onClick={() => go({ valid_at: null, known_at: dayOf(learned) })}
                >
                  <i class="learned" /> Learned{" "}
                  {late > 0
                    ? `${timeText(learned)}, ${counted(late, "day")} later`
                    : timeText(learned)}
                </button>
              </p>
            </li>
          );
        })}
      </ol>
      {rows.length < everything.length && (
        <button class="plain" onClick={() => setAll(true)}>
          Show all {everything.length} changes, links included
        </button>
      )}
    </section>
  );
}

/** A correction takes over the valid time of what it corrects. */
export function trueFrom(row: Revision, history: History): Instant {
  const corrected = history.revisions.find(
    (other) => other.revision === row.corrects && other.revision < row.revision,
  );
  return row.valid_from ?? (corrected ? trueFrom(corrected, history) : row.said_at);
}

/** What became of a claim that did not simply take effect. */
function fate(claim: Revision, all: Revision[]): string {
  const verdict = all.findLast(
    (row) =>
      row.subject === claim.subject && !row.withdrawn && row.settles?.includes(claim.revision),
  );
  if (!verdict) return claim.outcome;
  return verdict.op === "reject" ? "rejected" : "accepted";
}

function deed({ op, fields, revision, corrects, target, noted }: Revision, id: string): string {
  if (op === "link" || op === "unlink") {
    const end = (name: string) => (fields[name] === id ? "this" : fields[name]);
    return `${capital(op)}ed: ${end("from")} ${spaced(String(fields.verb))} ${end("to")}`;
  }
  if (op !== "put") return `${DEEDS[op] ?? op}${target ? ` (revision ${target})` : ""}`;
  if (noted) return revision === 1 ? "First noted" : "Said again";
  if (revision === 1)
    return fields.status ? `First recorded as ${spaced(String(fields.status))}` : "First recorded";
  const set = Object.entries(flat(fields)).map(
    ([name, value]) => `${spaced(name)}: ${valueText(value).slice(0, 200)}`,
  );
  return capital(
    `${corrects ? "corrected " : ""}${set.join("; ") || (corrects ? "its date" : "restated")}`,
  );
}
