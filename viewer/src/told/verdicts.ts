// What a person can do with a noted statement.
import { write } from "../api/act";
import { route } from "../api/client";
import type { FullRecord } from "../api/types";

function state(record: FullRecord, changes: object[], done: string): Promise<string> {
  return write(route("statements"), { project: record.project, changes }, done);
}

export function keep(record: FullRecord, title = record.title): Promise<string> {
  return state(record, [{ op: "put", id: record.id, title, status: "active" }], "Kept.");
}

/** A shared record is another record, so the noted one gives way to it. */
export function share(record: FullRecord): Promise<string> {
  const { id, title } = record;
  const shared = { op: "put", type: "convention", title, status: "active", shared: true };
  const retraction = { op: "retract", id, reason: "kept for all projects" };
  return state(record, [shared, retraction], "Kept for all your projects.");
}

export function drop(record: FullRecord): Promise<string> {
  const retraction = { op: "retract", id: record.id, reason: "not worth keeping" };
  return state(record, [retraction], "Dropped. It will not be noted again.");
}

export function undrop(record: FullRecord): Promise<string> {
  return state(record, [{ op: "reinstate", id: record.id }], "It is back.");
}
