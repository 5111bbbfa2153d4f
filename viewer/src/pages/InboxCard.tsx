import { useState } from "preact/hooks";
import { useAction, write } from "../api/act";
import { route } from "../api/client";
import { useLoad } from "../api/load";
import type { Fields, FullRecord, InboxItem } from "../api/types";
import { Form, Reason, RecordFields, TrueFrom, type Entries } from "../parts/Form";
import { IdLink, RecordLink } from "../parts/links";
import { Tag, Trouble } from "../parts/notices";
import { Quote } from "../parts/Quote";
import { mayWrite } from "../state/setting";
import { timeText } from "../time";
import { BASES, capital, flat, spaced, valueText } from "../words";

export function InboxCard({ item }: { item: InboxItem }) {
  const record = useLoad<FullRecord>(route("records", item.record)).data;
  return (
    <article class="card">
      <header>
        <Tag word={item.kind} />
        <h3>{record ? <RecordLink record={record} /> : <IdLink id={item.record} />}</h3>
        <time>{timeText(item.recorded_at)}</time>
      </header>
      <p class="soft">{capital(item.reason)}.</p>
      <Claim item={item} record={record} />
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
          item.project && `in ${item.project}`,
        ]
          .filter(Boolean)
          .join(" · ")}
      </p>
      {mayWrite() && <Verdict item={item} record={record} />}
    </article>
  );
}

function Claim({
  item: { op, fields, against_fields, target },
  record,
}: {
  item: InboxItem;
  record?: FullRecord;
}) {
  if (op === "link" || op === "unlink") {
    return (
      <>
        <p class="claim">
          {op === "link" ? "Link" : "Unlink"} <Connection fields={fields} />
        </p>
        {"verb" in against_fields && (
          <p class="claim">
            Against <Connection fields={against_fields} />
          </p>
        )}
      </>
    );
  }
  if (op !== "put")
    return (
      <p class="claim">
        {capital(op)} {target ? `revision ${target}` : "this record"}
      </p>
    );
  const held = record?.standing === "proposed" ? {} : flat({ ...record });
  const other = { ...held, ...flat(against_fields) };
  return (
    <table class="difference">
      <thead>
        <tr>
          <td />
          <th>If you reject</th>
          <th>If you accept</th>
        </tr>
      </thead>
      <tbody>
        {Object.entries(flat(fields)).map(([name, value]) => (
          <tr>
            <th>{spaced(name)}</th>
            <td dir="auto">{valueText(other[name])}</td>
            <td dir="auto">{valueText(value)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Connection({ fields: { from, verb, to } }: { fields: Fields }) {
  return (
    <>
      <IdLink id={String(from)} /> <b>{spaced(String(verb))}</b> <IdLink id={String(to)} />
    </>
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
  return (
    <>
      <Trouble error={error} />
      <div class="buttons">
        <button class="primary" disabled={busy} onClick={() => act(() => decide("accept")({}))}>
          Accept
        </button>
        <button onClick={() => setForm("edit")}>Edit…</button>
        <button onClick={() => setForm("reject")}>Reject…</button>
      </div>
    </>
  );
}
