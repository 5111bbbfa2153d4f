// What a person can do with a noted statement. Each is one request, which covers its twins.
import { told, write } from "../api/act";
import { call, route } from "../api/client";
import type { Receipt } from "../api/types";
import type { Statement } from "../api/work";

const KEY_LENGTH = 40;

export interface Verdict {
  /** For the toast. */
  words: string;
  undo: () => Promise<string>;
}

export function keep(statement: Statement, title = statement.record.title): Promise<Verdict> {
  const { record, twins } = statement;
  const rule = { op: "put", id: record.id, title, status: "active" };
  return state(statement, [rule, ...retractions(twins, "kept as another record")], "Kept.");
}

/** A shared record is another record, so the noted one gives way to it. */
export function share(statement: Statement): Promise<Verdict> {
  const { record, twins } = statement;
  const { title } = record;
  // With no id of its own, the put would find the noted record by its title, or one that was undone.
  const words = [...title.replace(/[^\p{L}\p{N}]+/gu, " ")].slice(0, KEY_LENGTH).join("");
  const own = `convention:${words} ${Date.now().toString(36)}`;
  const rule = { op: "put", id: own, title, status: "active", shared: true };
  const changes = [rule, ...retractions([record, ...twins], "kept for all projects")];
  return state(statement, changes, "Kept for all your projects.");
}

export function drop(statement: Statement): Promise<Verdict> {
  const changes = retractions([statement.record, ...statement.twins], "not worth keeping");
  return state(statement, changes, "Dropped. It will not be noted again.");
}

function retractions(records: { id: string }[], reason: string): object[] {
  return records.map(({ id }) => ({ op: "retract", id, reason }));
}

async function state({ record }: Statement, changes: object[], done: string): Promise<Verdict> {
  const { project } = record;
  const receipt = await call<Receipt>(route("statements"), { project, changes });
  const reverse = ({ op, record: id, revision }: Receipt["items"][number]) =>
    op === "retract"
      ? { op: "reinstate", id }
      : { op: "retract", id, reason: "kept by mistake", ...(id === record.id && { revision }) };
  const undoing = receipt.items.filter((item) => item.outcome === "written").map(reverse);
  return {
    words: told(receipt, done),
    undo: () => write(route("statements"), { project, changes: undoing }, "It is back."),
  };
}
