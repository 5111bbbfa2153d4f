import { useState } from "preact/hooks";
import { route, type Query } from "../api/client";
import { useLoad } from "../api/load";
import type { Conversations } from "../api/work";
import { Failed } from "../parts/notices";
import { Choice, ProjectChoice, Sheet } from "../parts/Sheet";
import { go, view } from "../state/view";
import { isDay } from "../time";
import { Days } from "./Days";

const PAGE = 100;
const SAMPLED = 300; // the latest conversations, whose agents and branches are offered

export function ConversationList() {
  const { project, agent, branch, day } = view.value;
  const query = { project, agent, branch, day };
  const latest = useLoad<Conversations>(route("conversations", null, { project, limit: SAMPLED }));
  const sample = latest.data?.conversations ?? [];
  const tools = (
    <>
      <ProjectChoice also={{ branch: null }} />
      <Choice
        name="Agent"
        all="All agents"
        chosen={agent}
        options={sample.map((each) => each.agent)}
        choose={(agent) => go({ agent })}
      />
      <Choice
        name="Branch"
        all="All branches"
        chosen={branch}
        options={sample.map((each) => each.branch)}
        choose={(branch) => go({ branch })}
      />
      <input
        type="date"
        aria-label="Day"
        value={day ?? ""}
        onChange={({ currentTarget: { value } }) =>
          (!value || isDay(value)) && go({ day: value || null }, Boolean(day))
        }
      />
    </>
  );
  return (
    <Sheet title="Conversations" tools={tools}>
      <Pages key={JSON.stringify(query)} query={query} />
    </Sheet>
  );
}

function Pages({ query }: { query: Query }) {
  const [cursors, setCursors] = useState<string[]>([]);
  const { data, error } = useLoad<Conversations>(
    route("conversations", null, { ...query, limit: PAGE, after: cursors.at(-1) ?? null }),
  );
  const next = data?.next;
  const isFiltered = Object.values(query).some(Boolean);
  return (
    <>
      <Failed error={error} />
      {data?.conversations.length === 0 && (
        <p class="soft">
          {isFiltered ? "No conversation passes these filters." : "No conversation is stored yet."}
        </p>
      )}
      <Days conversations={data?.conversations ?? []} />
      {(next || cursors.length > 0) && (
        <div class="buttons">
          <button disabled={!cursors.length} onClick={() => setCursors(cursors.slice(0, -1))}>
            Newer
          </button>
          <button disabled={!next} onClick={() => next && setCursors([...cursors, next])}>
            Older
          </button>
        </div>
      )}
    </>
  );
}
