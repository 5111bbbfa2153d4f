// What stays the same from page to page.
import { signal } from "@preact/signals";
import type { Project, Schema, Visitor } from "../api/types";

export const visitor = signal<Visitor | null>(null);
export const schema = signal<Schema>({ types: {} });
export const projects = signal<Project[]>([]);

/** Turns and records keep the slug that they were stored under, which a merge retires. */
export function projectName<Slug extends string | null>(slug: Slug): string | Slug {
  return projects.value.find(({ merged }) => merged?.some((old) => old === slug))?.slug ?? slug;
}

export function mayWrite(): boolean {
  return visitor.value !== null && visitor.value.access !== "read";
}

export function isJournal(type: string): boolean {
  return schema.peek().types[type]?.family === "journal";
}
