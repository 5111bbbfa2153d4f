import { route } from "../api/client";
import { useLoad } from "../api/load";
import type { FullRecord } from "../api/types";
import type { Blame } from "../api/work";
import { RecordLink, TurnLink } from "../parts/links";
import { Failed, StateTags } from "../parts/notices";
import { Sheet } from "../parts/Sheet";
import { view } from "../state/view";
import { timeText } from "../time";

const MOST = 100;

export function FileHistory({ path }: { path: string }) {
  const { data, error } = useLoad<Blame>(route("blame"), {
    body: { path, project: view.value.project, limit: MOST },
  });
  return (
    <Sheet title={path} about="The work that changed this file, newest first.">
      <Failed error={error} />
      {data && data.rules.length > 0 && (
        <section class="card">
          <h3>What was said about it</h3>
          <Records records={data.rules} />
        </section>
      )}
      {data?.origins.length === 0 && <p class="soft">No log explains this file.</p>}
      {data && data.origins.length > 0 && (
        <ul class="card rows">
          {data.origins.map(({ turn, at, title, request, records }) => (
            <li key={turn}>
              <TurnLink turn={turn}>{request || title}</TurnLink>
              <Records records={records} />
              <p class="soft small">{timeText(at)}</p>
            </li>
          ))}
        </ul>
      )}
    </Sheet>
  );
}

function Records({ records }: { records: FullRecord[] }) {
  return records.map((record) => (
    <p key={record.id}>
      <RecordLink record={record} /> <StateTags record={record} />
    </p>
  ));
}
