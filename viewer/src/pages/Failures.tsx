import { useState } from "preact/hooks";
import { useAction } from "../api/act";
import { call, route } from "../api/client";
import { useLoad } from "../api/load";
import type { Failure } from "../api/types";
import { Form } from "../parts/Form";
import { Failed, Message, Tag, Trouble } from "../parts/notices";
import { mayWrite } from "../state/setting";
import { timeText } from "../time";
import { counted } from "../words";

const WHOLE_PHASE = "phase"; // the key of a paused phase, which has nothing to skip

export function Failures() {
  const { data, error } = useLoad<{ failures: Failure[] }>(route("failures"));
  return (
    <>
      <h3>Failures</h3>
      <Failed error={error} />
      {data?.failures.length === 0 && <p class="soft">No failure is open.</p>}
      {data?.failures.map((failure) => (
        <FailureCard key={failure.id} failure={failure} />
      ))}
    </>
  );
}

function FailureCard({
  failure: { id, key, phase, source, line, error, next_step, attempts, last_at },
}: {
  failure: Failure;
}) {
  const action = useAction();
  const [skipping, setSkipping] = useState(false);
  const remedy = (how: string) =>
    call<{ failure: Failure | null }>(route("failures", id), { action: how });

  async function retry(): Promise<string> {
    const { failure } = await remedy("retry");
    // Only a file is tried at once. A paused phase loses its failure before it has run again.
    if (phase !== "capture") return `It will be tried in the next ${phase} run.`;
    if (failure) throw new Error("It was read again, and still fails.");
    return "Retried, and it worked.";
  }

  return (
    <article class="card failure">
      <header>
        <Tag word={phase} />
        <h4>
          <bdi>{source}</bdi>
          {line !== null && `:${line}`}
        </h4>
        <time>
          {counted(attempts, "attempt")} · {timeText(last_at)}
        </time>
      </header>
      <p>{error}</p>
      <p class="soft">
        <Message text={next_step} />
      </p>
      <Trouble error={action.error} />
      {skipping ? (
        <Form
          verb="Skip"
          danger
          send={() => remedy("skip").then(() => "Skipped.")}
          close={() => setSkipping(false)}
        >
          <p>
            Grove will move on without it. The skip is recorded, and captured turns stay searchable.
          </p>
        </Form>
      ) : (
        mayWrite() && (
          <div class="buttons">
            <button class="primary" disabled={action.busy} onClick={() => action.act(retry)}>
              Retry
            </button>
            {key !== WHOLE_PHASE && <button onClick={() => setSkipping(true)}>Skip…</button>}
          </div>
        )
      )}
    </article>
  );
}
