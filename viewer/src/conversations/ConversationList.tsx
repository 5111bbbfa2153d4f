import { useLayoutEffect } from "preact/hooks";
import { route } from "../api/client";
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
  const latest = useLoad<Conversations>(route("conversations", null, { project, limit: SAMPLED }));
  const sample = latest.data?.conversations ?? [];
  const tools = (
    <>
      <ProjectChoice also={{ branch: null, after: null }} />
      <Choice
        name="Agent"
        all="All agents"
        chosen={agent}
        options={sample.map((each) => each.agent)}
        choose={(agent) => go({ agent, after: null })}
      />
      <Choice
        name="Branch"
        all="All branches"
        chosen={branch}
        options={sample.map((each) => each.branch)}
        choose={(branch) => go({ branch, after: null })}
      />
      <input
        type="date"
        aria-label="Day"
        value={day ?? ""}
        onChange={({ currentTarget: { value } }) =>
          (!value || isDay(value)) && go({ day: value || null, after: null }, Boolean(day))
        }
      />
    </>
  );
  return (
    <Sheet title="Conversations" tools={tools}>
      <Page />
    </Sheet>
  );
}

function Page() {
  const { project, agent, branch, day, after } = view.value;
  const query = { project, agent, branch, day };
  const url = route("conversations", null, { ...query, limit: PAGE, after });
  const { data, error, tag: shown } = useLoad<Conversations, string>(url, { tag: url });
  // Before the list is painted, or this would undo a scroll that had begun.
  useLayoutEffect(() => void document.querySelector("main")!.scrollTo(0, 0), [shown, error]);
  const next = data?.next ?? null;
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
      {(next || after) && (
        <div class="buttons">
          <button disabled={!after} onClick={() => go({ after: null })}>
            Newest
          </button>
          <button disabled={!next} onClick={() => go({ after: next }, next === after)}>
            Older
          </button>
        </div>
      )}
    </>
  );
}
