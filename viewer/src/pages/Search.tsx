import { useState } from "preact/hooks";
import { call, route } from "../api/client";
import { useLoad } from "../api/load";
import type { Status } from "../api/types";
import type { Answer, Hit, Hits } from "../api/work";
import { ConversationLink, Go, IdLink, RecordLink, TurnLink } from "../parts/links";
import { Failed, StateTags, Trouble } from "../parts/notices";
import { ProjectChoice, Sheet } from "../parts/Sheet";
import { projectName } from "../state/setting";
import { view } from "../state/view";
import { timeText } from "../time";

const HEADINGS = { conversation: "Conversations", record: "Records", turn: "Said at the time" };

export function Search({ status }: { status?: Status }) {
  const { q, project } = view.value;
  const query = q.trim();
  const { data, error, loading } = useLoad<Hits>(query ? route("search") : null, {
    body: { query, project },
  });
  return (
    <Sheet
      title="Search"
      about="This is what an agent's recall finds, in records and in conversations."
      tools={<ProjectChoice />}
    >
      <Failed error={error} />
      {!query && <p class="soft">Type a word, a path or a plain question in the box above.</p>}
      {query && status?.model?.name && (
        <Ask key={`${project} ${query}`} question={query} model={status.model.name} />
      )}
      {data && !data.hits.length && !loading && !error && <p>Memory holds nothing on that.</p>}
      {data && data.hits.length > 0 && data.unknown.length > 0 && (
        <p class="notice">Memory holds nothing on: {data.unknown.join(", ")}</p>
      )}
      {Object.entries(HEADINGS).map(([kind, heading]) => {
        const hits = data?.hits.filter((hit) => hit.kind === kind) ?? [];
        return (
          hits.length > 0 && (
            <>
              <h3>{heading}</h3>
              <ul class="card rows hits">
                {hits.map((hit) => (
                  <Found key={hit.id} hit={hit} />
                ))}
              </ul>
            </>
          )
        );
      })}
      {data?.hits.some((hit) => hit.record) && (
        <Go to={{ page: "map" }}>Highlight these words on the map</Go>
      )}
    </Sheet>
  );
}

function Found({ hit }: { hit: Hit }) {
  const facts = [hit.reason, hit.speaker, projectName(hit.project), timeText(hit.at)];
  return (
    <li>
      {hit.record ? (
        <p>
          <RecordLink record={hit.record} /> <StateTags record={hit.record} />
        </p>
      ) : hit.kind === "turn" ? (
        <TurnLink turn={hit.id} conversation={hit.conversation}>
          {hit.title}
        </TurnLink>
      ) : (
        <ConversationLink id={hit.conversation ?? hit.id}>{hit.title}</ConversationLink>
      )}
      {hit.text && <p dir="auto">{hit.text}</p>}
      <p class="soft small">{facts.filter(Boolean).join(" · ")}</p>
    </li>
  );
}

/** A model costs money, so it is called only on a press. */
function Ask({ question, model }: { question: string; model: string }) {
  const [state, setState] = useState<{ busy?: boolean; answer?: Answer; error?: string }>({});
  function ask() {
    setState({ busy: true });
    call<Answer>(route("ask"), { question, project: view.peek().project }).then(
      (answer) => setState({ answer }),
      (error: Error) => setState({ error: error.message }),
    );
  }
  if (!state.answer) {
    return (
      <>
        <Trouble error={state.error} />
        <div class="buttons">
          <button disabled={state.busy} onClick={ask}>
            {state.busy ? "Asking…" : `Ask ${model}`}
          </button>
        </div>
      </>
    );
  }
  const { answer, citations, to_verify } = state.answer;
  return (
    <section class="card" aria-label="Answer">
      <p class="prose" dir="auto">
        {answer}
      </p>
      <p class="small sources">
        {citations.map((id) =>
          id.includes(":") ? <IdLink id={id} /> : <TurnLink turn={id}>{id.slice(0, 8)}</TurnLink>,
        )}
      </p>
      {to_verify.length > 0 && (
        <p class="notice warn">Check before relying on: {to_verify.join(", ")}</p>
      )}
    </section>
  );
}
