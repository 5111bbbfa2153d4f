import { useState } from "preact/hooks";
import { useAction, write } from "../api/act";
import { call, route } from "../api/client";
import type { FullRecord, History } from "../api/types";
import { Form, Reason, RecordFields, type Entries } from "../parts/Form";
import { Trouble } from "../parts/notices";

const CONFLICT =
  "This record has changed since you opened the form, so nothing was saved. Check it above, then send it again.";

type Change = Record<string, unknown>;

export function Actions({ record }: { record: FullRecord }) {
  // A form keeps the record as it was on opening, so that its guard catches a change since.
  const [open, setOpen] = useState<{ form: "correct" | "retract"; seen: FullRecord } | null>(null);
  const { act, busy, error } = useAction();
  const [warned, setWarned] = useState(false);
  const close = () => {
    setOpen(null);
    setWarned(false);
  };
  const now = (op: string, done: string) => () => act(() => state(record, [{ op }], done));
  // Once the person has been told of a change, sending the form again is their considered word.
  const explainConflict = (error: Error): never => {
    if (error.cause !== 409) throw error;
    setWarned(true);
    throw new Error(CONFLICT);
  };
  const basis = warned || !open ? record : open.seen;
  if (open?.form === "correct") {
    return (
      <Form
        verb="Save"
        close={close}
        send={(changed) => amend(basis, changed).catch(explainConflict)}
      >
        <fieldset>
          <label>
            <input type="radio" name="how" value="wrong" defaultChecked /> It was wrong all along
          </label>
          <label>
            <input type="radio" name="how" value="changed" /> It has changed since
          </label>
        </fieldset>
        <RecordFields {...open.seen} />
        <Reason />
      </Form>
    );
  }
  if (open) {
    return (
      <Form
        verb="Retract"
        danger
        close={close}
        send={({ reason }) =>
          state(basis, [{ op: "retract", reason }], "Retracted.").catch(explainConflict)
        }
      >
        <p>This says that it was never true. Its history stays, and what rests on it is flagged.</p>
        <Reason required />
      </Form>
    );
  }
  return (
    <>
      <div class="buttons">
        {record.standing === "retracted" ? (
          <button disabled={busy} onClick={now("reinstate", "Reinstated.")}>
            Reinstate
          </button>
        ) : record.flags.includes("merged") ? (
          <button disabled={busy} onClick={() => act(() => unmerge(record))}>
            Undo the merge
          </button>
        ) : (
          <>
            <button onClick={() => setOpen({ form: "correct", seen: record })}>Correct…</button>
            <button
              disabled={busy}
              title="Note that you have checked it, and that it still holds"
              onClick={now("verify", "Verified.")}
            >
              Verify
            </button>
            <button onClick={() => setOpen({ form: "retract", seen: record })}>Retract…</button>
          </>
        )}
      </div>
      <Trouble error={error} />
    </>
  );
}

/** Retracting the link undoes a merge whole, since no revision moved. */
async function unmerge({ id, project }: FullRecord): Promise<string> {
  const { links } = await call<History>(route("history", id));
  const merge = links.findLast(({ fields }) => fields.verb === "same_as" && fields.from === id);
  const changes = [{ op: "retract", id: merge?.subject, reason: "they are not the same" }];
  return write(route("statements"), { project, changes }, "They are two records again.");
}

async function amend(
  record: FullRecord,
  { how, reason, valid_from, ...fields }: Entries,
): Promise<string> {
  const common = { op: "put", reason, valid_from };
  const edited = Object.keys(fields).length > 0;
  if (!edited && (how === "changed" || !valid_from)) throw new Error("Nothing is different yet.");
  if (how === "changed") return state(record, [{ ...common, ...fields }], "Changed.");
  // The date is that of the record's present state, whichever revisions set the other fields.
  const corrections: Change[] = [...byRevision(record, fields)].map(([corrects, part]) => ({
    ...common,
    ...part,
    valid_from: "status" in part ? valid_from : undefined,
    corrects,
  }));
  if (valid_from && !("status" in fields)) {
    corrections.push({ ...common, corrects: record.set_by.status ?? latestRevision(record) });
  }
  return state(record, corrections, "Corrected.");
}

/** A correction names the revision that set the wrong value, which can differ by field. */
function byRevision(record: FullRecord, fields: Entries): Map<number, Entries> {
  const parts = new Map<number, Entries>();
  for (const [name, value] of Object.entries(fields)) {
    const revision = record.set_by[name] ?? latestRevision(record);
    parts.set(revision, { ...parts.get(revision), [name]: value });
  }
  return parts;
}

function latestRevision({ set_by }: FullRecord): number {
  return Math.max(1, ...Object.values(set_by));
}

function state(
  { id, project, revision }: FullRecord,
  changes: Change[],
  done: string,
): Promise<string> {
  const guarded = changes.map((change) => ({ ...change, id, expected_revision: revision }));
  return write(route("statements"), { project, changes: guarded }, done);
}
