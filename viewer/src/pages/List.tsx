import { useEffect, useState } from "preact/hooks";
import { route, search } from "../api/client";
import { useLoad } from "../api/load";
import type { Roster } from "../api/types";
import { RecordLink } from "../parts/links";
import { Blank, Failed, StateTags } from "../parts/notices";
import { projectName } from "../state/setting";
import { filters, go, view, type View } from "../state/view";
import { timeText } from "../time";
import { number, spaced } from "../words";

const PAGE = 100;
const STEPS: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

export function List() {
  const { sort, focus } = view.value;
  const query = { ...filters(view.value), sort };
  const [offset, setOffset] = useState(0);
  useEffect(() => setOffset(0), [search(query)]);
  const { data, error } = useLoad<Roster>(
    route("map/records", null, { ...query, offset, limit: PAGE }),
  );
  // The last record of the last page may have gone.
  const lastOffset = data ? Math.max(Math.ceil(data.total / PAGE) - 1, 0) * PAGE : offset;
  useEffect(() => {
    if (offset > lastOffset) setOffset(lastOffset);
  }, [offset, lastOffset]);
  if (!data) return <Failed error={error} />;
  if (!data.total)
    return (
      <Blank title="No record matches">
        <p>Try other words, filters or times.</p>
      </Blank>
    );
  return (
    <div class="list">
      <div class="rows" key={offset}>
        <table onKeyDown={moveByArrows}>
          <thead>
            <tr>
              <Heading name="Record" sort="title" />
              <Heading name="Type" sort="type" />
              <th>State</th>
              <th class="minor">Project</th>
              <Heading name="Links" sort="links" minor />
              <Heading name="Last learned" sort="recent" minor />
            </tr>
          </thead>
          <tbody>
            {data.records.map((record) => (
              <tr key={record.id} class={record.id === focus ? "chosen" : ""}>
                <td>
                  <RecordLink record={record} />
                </td>
                <td>{spaced(record.type)}</td>
                <td>
                  <StateTags record={record} />
                </td>
                <td class="minor">{projectName(record.project) ?? "shared"}</td>
                <td class="minor">{number(record.degree)}</td>
                <td class="minor">{timeText(record.recorded_at)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <footer>
        <Failed error={error} />
        <span>
          {number(offset + 1)}–{number(offset + data.records.length)} of {number(data.total)}
        </span>
        {data.total > PAGE && (
          <>
            <button disabled={!offset} onClick={() => setOffset(offset - PAGE)}>
              Previous
            </button>
            <button disabled={offset + PAGE >= data.total} onClick={() => setOffset(offset + PAGE)}>
              Next
            </button>
          </>
        )}
      </footer>
    </div>
  );
}

function Heading({ name, sort, minor }: { name: string; sort: View["sort"]; minor?: boolean }) {
  const order = sort === "title" || sort === "type" ? "ascending" : "descending";
  return (
    <th class={minor ? "minor" : ""} aria-sort={view.value.sort === sort ? order : undefined}>
      <button class="bare" onClick={() => go({ sort })}>
        {name}
      </button>
    </th>
  );
}

function moveByArrows(event: KeyboardEvent): void {
  const step = STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const links = [...(event.currentTarget as Element).querySelectorAll("a")];
  links[links.indexOf(event.target as HTMLAnchorElement) + step]?.focus();
}
