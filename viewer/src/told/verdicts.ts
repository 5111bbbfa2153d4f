// What a person can do with a noted statement.
import { write } from "../api/act";
import { route } from "../api/client";
import type { FullRecord } from "../api/types";

const KEY_LENGTH = 40;

function state(record: FullRecord, changes: object[], done: string): Promise<string> {
  return write(route("statements"), { project: record.project, changes }, done);
}

export function keep(record: FullRecord, title = record.title): Promise<string> {
  return state(record, [{ op: "put", id: record.id, title, status: "active" }], "Kept.");
}

/** A shared record is another record, so the noted one gives way to it. */
export async function share(record: FullRecord): Promise<string> {
  const { id, title } = record;
  // With no id of its own, the put would find the noted record by its title.
  const words = title.replace(/[^\p{L}\p{N}]+/gu, " ").slice(0, KEY_LENGTH);
  const own = `convention:${words} ${id.split(":")[1]!.slice(0, 6)}`;
  await state(record, [{ op: "put", id: own, title, status: "active", shared: true }], "");
  const retraction = { op: "retract", id, reason: "kept for all projects" };
  return state(record, [retraction], "Kept for all your projects.");
}

export function drop(record: FullRecord): Promise<string> {
  const retraction = { op: "retract", id: record.id, reason: "not worth keeping" };
  return state(record, [retraction], "Dropped. It will not be noted again.");
}

export function undrop(record: FullRecord): Promise<string> {
  return state(record, [{ op: "reinstate", id: record.id }], "It is back.");
}
