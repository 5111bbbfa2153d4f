import { route } from "../api/client";
import { useLoad, type Loaded } from "../api/load";
import type { Receipt, Run, Status } from "../api/types";
import { IdLink } from "../parts/links";
import { Failed, Message, Tag } from "../parts/notices";
import { Sheet } from "../parts/Sheet";
import { projectName, visitor } from "../state/setting";
import { timeText } from "../time";
import { capital, counted, number, spaced } from "../words";
import { Failures } from "./Failures";

const PHASES = {
  update: "Interprets new turns",
  cleanup: "Looks for stale state and duplicates",
  consolidate: "Looks for contradictions and patterns",
};

export function Activity({ status: { data, error } }: { status: Loaded<Status> }) {
  return (
    <Sheet title="Activity" about="What the daemon has been doing, and what has gone wrong.">
      <Failed error={error} />
      {data && <Vitals status={data} />}
      <Failures />
      <h3>Phases</h3>
      <div class="tiles">
        {Object.entries(PHASES).map(([name, purpose]) => (
          <Phase name={name} purpose={purpose} state={data?.phases[name]} />
        ))}
      </div>
      <h3>Recent receipts</h3>
      <Receipts />
      {data && (
        <p class="soft small">
          Grove {data.version} on {data.store} · signed in as {visitor.value?.name} ·{" "}
          <a href="licences.txt">Licences</a>
        </p>
      )}
    </Sheet>
  );
}

function Vitals({
  status: { health, model, backlog, turns, problems, notes },
}: {
  status: Status;
}) {
  return (
    <>
      <div class="tiles">
        <section class="card">
          <h4>Health</h4>
          <p class="figure" data-word={health}>
            {health === "ok" ? "OK" : capital(health)}
          </p>
          {turns !== null && <p class="soft">{counted(turns, "turn")} kept</p>}
        </section>
        <section class="card">
          <h4>Turns to interpret</h4>
          <p class="figure">{backlog ? number(backlog.interpret) : "Unknown"}</p>
          {backlog && (
            <p class="soft">
              {counted(backlog.capture, "byte")} unread · {number(backlog.embed)} to embed
            </p>
          )}
        </section>
        <section class="card">
          <h4>Tokens spent today</h4>
          <p class="figure">{model ? number(model.tokens_today) : "Unknown"}</p>
          {model && (
            <p class="soft">
              {model.name
                ? `of ${number(model.daily_tokens)}, in ${counted(model.calls_today, "call")} to ${model.name}`
                : "No model is named"}
            </p>
          )}
        </section>
      </div>
      {problems.map((text) => (
        <p class="notice warn">
          <Message text={text} />
        </p>
      ))}
      {notes.map((text) => (
        <p class="notice">
          <Message text={text} />
        </p>
      ))}
    </>
  );
}

function Phase({
  name,
  purpose,
  state,
}: {
  name: string;
  purpose: string;
  state?: Status["phases"][string];
}) {
  // Runs span projects, so a token for some projects is told only when the last one was.
  const url = visitor.value?.projects ? null : route("runs", null, { phase: name, limit: 1 });
  const run = useLoad<{ runs: Run[] }>(url).data?.runs[0];
  const started = run?.started_at ?? state?.last_run;
  const counts = Object.entries(run?.counts ?? {})
    .filter(([, count]) => count)
    .map(([what, count]) => `${spaced(what)} ${number(count)}`);
  const remark = state?.pause_reason ?? run?.error ?? run?.note;
  return (
    <section class="card">
      <header>
        <b>{capital(name)}</b> {run && <Tag word={run.outcome} />}
      </header>
      <p class="soft small">{purpose}</p>
      <p>{started ? timeText(started) : "Has not run yet"}</p>
      {run && <p class="soft">{[...counts, counted(run.tokens, "token")].join(" · ")}</p>}
      {remark && (
        <p class="soft small">
          <Message text={remark} />
        </p>
      )}
    </section>
  );
}

function Receipts() {
  const { data, error } = useLoad<{ receipts: Receipt[] }>(route("receipts"));
  if (!data) return <Failed error={error} />;
  if (!data.receipts.length) return <p class="soft">Nothing has been written yet.</p>;
  return (
    <div class="card receipts">
      {data.receipts.map(({ id, recorded_at, author, token, project, items }) => (
        <details key={id}>
          <summary>
            <time>{timeText(recorded_at)}</time>
            <span>
              <bdi>{author || token}</bdi>
              {project && project !== "*" && <span class="soft"> in {projectName(project)}</span>}
            </span>
            <span class="tags">
              {[...new Set(items.map((item) => item.outcome))].map((outcome) => (
                <span class="tag" data-word={outcome}>
                  {items.filter((item) => item.outcome === outcome).length} {outcome}
                </span>
              ))}
            </span>
          </summary>
          <ul>
            {items.map(({ op, record, outcome, reason }) => (
              <li>
                <Tag word={outcome} /> {op} {record && <IdLink id={record} />}{" "}
                <span class="soft">{reason}</span>
              </li>
            ))}
          </ul>
        </details>
      ))}
    </div>
  );
}
