// What an inbox card shows: what will really happen if its claim is accepted.
import { route } from "../api/client";
import { useLoad, type Loaded } from "../api/load";
import type { Fields, FullRecord, History, InboxItem } from "../api/types";
import { IdLink, RecordLink } from "../parts/links";
import { Failed } from "../parts/notices";
import { trueFrom } from "../record/Timeline";
import { timeText } from "../time";
import { capital, flat, spaced, valueText } from "../words";

interface Props {
  item: InboxItem;
  record: Loaded<FullRecord>;
}

export function Claim({ item, record }: Props) {
  const { op, kind, fields, against_fields, target } = item;
  if (kind === "project_merge") {
    return (
      <p class="claim">
        <b>{valueText(fields.projects)}</b> will become part of <b>{String(fields.into)}</b>.
        Nothing is moved, so <code>grove projects unmerge</code> can undo it.
      </p>
    );
  }
  if (op === "link" && fields.verb === "same_as") {
    return (
      <p class="claim">
        <Named id={String(fields.to)} /> survives. <Named id={String(fields.from)} /> is merged into
        it, and its page can undo that.
      </p>
    );
  }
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
  if (op === "put") return <Difference item={item} record={record} />;
  return (
    <p class="claim">
      {capital(op)} {target ? `revision ${target}` : "this record"}
    </p>
  );
}

function Difference({ item, record: present }: Props) {
  const past = useLoad<History>(route("history", item.record));
  // Without either, the table would be a guess.
  const unread = [present, past].find(({ data, missing }) => !data && !missing);
  if (unread) return <Failed error={unread.error} />;
  const [record, history] = [present.data, past.data];
  const now = record?.standing === "proposed" ? {} : flat({ ...record });
  const ifRejected = { ...now, ...flat(item.against_fields) };

  function ifAccepted(name: string, value: unknown): string {
    if (Date.parse(item.valid_from) > Date.now())
      return `${valueText(now[name])}, until it becomes ${valueText(value)}`;
    const later = history && laterWord(history, item, name);
    if (!later) return valueText(value);
    return `Still ${valueText(now[name])}. It was ${valueText(value)} until ${timeText(later)}.`;
  }

  return (
    <table class="difference">
      <caption>The claim is true from {timeText(item.valid_from)}.</caption>
      <thead>
        <tr>
          <td />
          <th>If you reject</th>
          <th>If you accept</th>
        </tr>
      </thead>
      <tbody>
        {Object.entries(flat(item.fields)).map(([name, value]) => (
          <tr>
            <th>{spaced(name)}</th>
            <td dir="auto">{valueText(ifRejected[name])}</td>
            <td dir="auto">{ifAccepted(name, value)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** When a later revision set the field. It holds whether or not the claim is accepted. */
function laterWord(history: History, item: InboxItem, name: string): string | undefined {
  const isCorrection = history.revisions.some(
    (r) => item.revisions.includes(r.revision) && r.corrects,
  );
  return history.revisions
    .filter((row) => row.outcome === "written" && !row.withdrawn && name in flat(row.fields))
    .filter((row) => !isCorrection || row.revision > Math.max(...item.revisions))
    .map((row) => trueFrom(row, history))
    .filter((from) => Date.parse(from) > Date.parse(item.valid_from))
    .sort()[0];
}

function Connection({ fields: { from, verb, to } }: { fields: Fields }) {
  return (
    <>
      <Named id={String(from)} /> <b class="verb">{spaced(String(verb))}</b>{" "}
      <Named id={String(to)} />
    </>
  );
}

function Named({ id }: { id: string }) {
  const record = useLoad<FullRecord>(route("records", id)).data;
  return record ? <RecordLink record={record} /> : <IdLink id={id} />;
}
