import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { route } from "../api/client";
import { useLoad } from "../api/load";
import type { OpenedConversation, Transcript as Stretch } from "../api/work";
import { FileLink, Go, RecordLink, TurnLink } from "../parts/links";
import { Failed, StateTags } from "../parts/notices";
import { Sheet } from "../parts/Sheet";
import { NOWHERE, view } from "../state/view";
import { timeText } from "../time";
import { counted, number } from "../words";
import { Transcript } from "./Transcript";

const FIRST_FEW = 5;

/** A quote names only its turn, which then tells which conversation it is in. */
export function ConversationPage() {
  const { conversation: named, turn } = view.value;
  const found = useLoad<Stretch>(named ? null : route("transcripts", turn, { limit: 1 }));
  const first = found.data?.turns[0];
  const isDocument = Boolean(first?.source.locator);
  const id = named ?? (isDocument ? undefined : first?.conversation);
  const { data, error, missing } = useLoad<OpenedConversation>(
    id ? route("conversations", id) : null,
  );
  const title = data?.title ?? (isDocument ? first!.source.path : "Conversation");
  return (
    <Sheet
      wide
      title={title}
      about={data && facts(data)}
      tools={<Go to={{ ...NOWHERE, page: "conversations" }}>All conversations</Go>}
    >
      {/* What is off the record has turns, but no summary. */}
      {(named || !missing) && <Failed error={error} />}
      <div class="conversation">
        {data && <Summary conversation={data} />}
        <Transcript key={turn} id={turn ?? named!} />
      </div>
    </Sheet>
  );
}

function facts({ project, agent, branch, started_at, turns }: OpenedConversation): string {
  const all = [project, agent, branch, timeText(started_at), counted(turns, "turn")];
  return all.filter(Boolean).join(" · ");
}

function Summary({ conversation }: { conversation: OpenedConversation }) {
  const { short_id, project, requests, outcome, unfinished, files, commits } = conversation;
  const records = conversation.records.filter((record) => record.type !== "system");
  return (
    <aside class="card summary" aria-label="Summary">
      {outcome && (
        <section>
          <h3>Outcome, in the agent's words</h3>
          <p class="prose outcome" dir="auto" tabIndex={0}>
            {outcome}
          </p>
        </section>
      )}
      <Some heading="Unfinished" items={unfinished} />
      <Some
        heading="Requests"
        items={requests.map(({ turn, text }) => (
          <TurnLink turn={turn} conversation={short_id}>
            {text}
          </TurnLink>
        ))}
      />
      <Some
        heading="Records that came of it"
        items={records.map((record) => (
          <>
            <RecordLink record={record} /> <StateTags record={record} />
          </>
        ))}
      />
      <Some
        heading="Files"
        items={files.map((path) => (
          <FileLink path={path} project={project} />
        ))}
      />
      <Some heading="Commits" items={commits} />
      <Some heading="Pull requests" items={conversation.pull_requests} />
    </aside>
  );
}

function Some({ heading, items }: { heading: string; items: ComponentChildren[] }) {
  const [all, setAll] = useState(false);
  if (!items.length) return null;
  const shown = all ? items : items.slice(0, FIRST_FEW);
  return (
    <section aria-label={heading}>
      <h3>{heading}</h3>
      <ul>
        {shown.map((item) => (
          <li dir="auto">{item}</li>
        ))}
      </ul>
      {shown.length < items.length && (
        <button class="plain" onClick={() => setAll(true)}>
          Show all {number(items.length)}
        </button>
      )}
    </section>
  );
}
