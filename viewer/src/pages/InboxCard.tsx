import { useState } from "preact/hooks";
import { useAction, write } from "../api/act";
import { call, route } from "../api/client";
import { useLoad } from "../api/load";
import type { FullRecord, InboxItem } from "../api/types";
import { Form, Reason, RecordFields, TrueFrom, type Entries } from "../parts/Form";
import { IdLink, RecordLink } from "../parts/links";
import { Tag, Trouble } from "../parts/notices";
import { Quote } from "../parts/Quote";
import { mayWrite, projectName } from "../state/setting";
import { timeText } from "../time";
import { BASES, capital } from "../words";
import { Claim } from "./inboxClaims";

const isOfProjects = (item: InboxItem) => item.kind === "project_merge";

export function InboxCard({ item }: { item: InboxItem }) {
  const loaded = useLoad<FullRecord>(isOfProjects(item) ? null : route("records", item.record));
  const record = loaded.data;
  return (
    <article class="card">
      <header>
        <Tag word={item.kind} />
        <h3>
          {isOfProjects(item) ? (
            "One repository, or several?"
          ) : record ? (
            <RecordLink record={record} />
          ) : (
            <IdLink id={item.record} />
          )}
        </h3>
        <time>{timeText(item.recorded_at)}</time>
      </header>
      <p class="soft">{capital(item.reason)}.</p>
      <Claim item={item} record={loaded} />
      {item.given_reason && (
        <p>
          <span class="soft">Reason given:</span> <bdi>{item.given_reason}</bdi>
        </p>
      )}
      {item.evidence.slice(-3).map((evidence) => (
        <Quote key={JSON.stringify(evidence)} evidence={evidence} />
      ))}
      <p class="soft small">
        {[
          BASES[item.basis],
          item.author && `sent by ${item.author}`,
          item.project && `in ${projectName(item.project)}`,
        ]
          .filter(Boolean)
          .join(" · ")}
      </p>
      {mayWrite() && <Verdict item={item} record={record} />}
    </article>
  );
}

function Verdict({ item, record }: { item: InboxItem; record?: FullRecord }) {
  const [form, setForm] = useState<"edit" | "reject" | null>(null);
  const { act, busy, error } = useAction();
  const close = () => setForm(null);
  const decide =
    (decision: "accept" | "reject") =>
    ({ reason, ...edit }: Entries) =>
      write(route("inbox", item.id), { decision, reason, edit }, `${capital(decision)}ed.`);
  if (form === "reject")
    return (
      <Form verb="Reject" danger send={decide("reject")} close={close}>
        <Reason />
      </Form>
    );
  if (form === "edit") {
    return (
      <Form verb="Accept with edits" send={decide("accept")} close={close}>
        {item.op === "put" && record ? <RecordFields {...record} {...item.fields} /> : <TrueFrom />}
        <Reason />
      </Form>
    );
  }
  if (item.op === "link" && item.fields.verb === "contradicts") {
    const [one, other] = [String(item.fields.from), String(item.fields.to)];
    return (
      <>
        <Trouble error={error} />
        <div class="buttons sides">
          <Side item={item} winner={one} loser={other} act={act} busy={busy} />
          <Side item={item} winner={other} loser={one} act={act} busy={busy} />
          <button disabled={busy} onClick={() => act(() => decide("accept")({}))}>
            Accept that they conflict
          </button>
          <button onClick={() => setForm("reject")}>Reject…</button>
        </div>
      </>
    );
  }
  return (
    <>
      <Trouble error={error} />
      <div class="buttons">
        <button class="primary" disabled={busy} onClick={() => act(() => decide("accept")({}))}>
          Accept
        </button>
        {!isOfProjects(item) && <button onClick={() => setForm("edit")}>Edit…</button>}
        <button onClick={() => setForm("reject")}>Reject…</button>
      </div>
    </>
  );
}

interface SideProps extends Pick<ReturnType<typeof useAction>, "act" | "busy"> {
  item: InboxItem;
  winner: string;
  loser: string;
}

/** The side that is chosen replaces the other, and then nothing is in conflict. */
function Side({ item, winner, loser, act, busy }: SideProps) {
  const title = useLoad<FullRecord>(route("records", winner)).data?.title ?? winner;
  async function choose(): Promise<string> {
    const changes = [{ op: "supersede", id: loser, by: winner }];
    const done = await write(
      route("statements"),
      { project: item.project || null, changes },
      "It stands, and replaces the other.",
    );
    // Consolidation may have closed the item already.
    await call(route("inbox", item.id), {
      decision: "reject",
      reason: "one side was chosen",
    }).catch((error: Error) => {
      if (error.cause !== 404) throw error;
    });
    return done;
  }
  return (
    <button class="primary" disabled={busy} onClick={() => act(choose)}>
      Keep “{title}”
    </button>
  );
}
