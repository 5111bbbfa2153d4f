// What stays the same for a whole visit.
import { signal } from "@preact/signals";
import type { Schema, Visitor } from "../api/types";

export const visitor = signal<Visitor | null>(null);
export const schema = signal<Schema>({ types: {} });

export function mayWrite(): boolean {
  return visitor.value !== null && visitor.value.access !== "read";
}

export function isJournal(type: string): boolean {
  return schema.peek().types[type]?.family === "journal";
}
