import { useState } from "preact/hooks";
import { route } from "../api/client";
import { useLoad } from "../api/load";
import type { Roster } from "../api/types";
import { Go, RecordLink } from "../parts/links";
import { Mark } from "../parts/Mark";
import { ProjectChoice } from "../parts/Sheet";
import { schema } from "../state/setting";
import { filters, go, isFiltered, NO_FILTERS, view } from "../state/view";
import { capital, number, spaced } from "../words";

const FAMILIES = { frame: "What is", journal: "What happened" };

export function Filters({ counts }: { counts: Record<string, number> }) {
  const { q, active, page, today } = view.value;
  const [unfolded, unfold] = useState(false);
  return (
    <aside class={unfolded ? "filters unfolded" : "filters"} aria-label="Filters">
      <button class="unfold" aria-expanded={unfolded} onClick={() => unfold(!unfolded)}>
        Filters
      </button>
      {q.trim() && <p class="soft small">Records that hold “{q}”</p>}
      {page === "map" && (q.trim() || today) && <Matches />}
      <div class="choices">
        <ProjectChoice also={{ focus: null, open: [] }} />
        <label
          class="switch"
          title="Hides what is ended, shelved or prospective, and the running journal"
        >
          <input type="checkbox" checked={active} onChange={() => go({ active: !active })} /> Active
          only
        </label>
        {Object.entries(FAMILIES).map(([family, heading]) => (
          <Types family={family} heading={heading} counts={counts} />
        ))}
        <p class="key">
          <span>
            <Mark type="event" /> Active
          </span>
          <span>
            <Mark type="event" active={false} /> Noted, ended or not begun
          </span>
          <span>
            <i class="ring" /> Waits for review
          </span>
        </p>
      </div>
      {isFiltered(view.value) && (
        <button class="plain clear" onClick={() => go(NO_FILTERS)}>
          Clear filters
        </button>
      )}
    </aside>
  );
}

/** The map's legend is also its filter. */
function Types({
  family,
  heading,
  counts,
}: {
  family: string;
  heading: string;
  counts: Record<string, number>;
}) {
  const chosen = view.value.type;
  const types = Object.entries(schema.value.types).filter(([, kind]) => kind.family === family);
  const toggle = (name: string) =>
    go({
      type: chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name],
    });
  return (
    <section class="types">
      <h2>{heading}</h2>
      {types.map(([name, { description }]) => (
        <button
          title={description}
          aria-pressed={chosen.includes(name)}
          onClick={() => toggle(name)}
        >
          <Mark type={name} /> <span>{capital(spaced(name))}</span>{" "}
          <small>{number(counts[name] ?? 0)}</small>
        </button>
      ))}
    </section>
  );
}

function Matches() {
  const { data } = useLoad<Roster>(
    route("map/records", null, { ...filters(view.value), sort: "links", limit: 6 }),
  );
  if (!data) return null;
  return (
    <section class="matches">
      <h2>{data.total ? `${number(data.total)} highlighted` : "No matches"}</h2>
      <ul>
        {data.records.map((record) => (
          <li key={record.id}>
            <RecordLink record={record} />
          </li>
        ))}
      </ul>
      {data.total > data.records.length && (
        <Go to={{ page: "list" }} class="more">
          List them all
        </Go>
      )}
    </section>
  );
}
