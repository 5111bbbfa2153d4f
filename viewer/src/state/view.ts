// What is on show. All of it lives in the address, so that Back, reload and bookmarks work.
import { signal } from "@preact/signals";
import { search, type Query } from "../api/client";
import type { Day, Growth } from "../api/types";
import { isDay } from "../time";
import { projectName } from "./setting";

export const PAGES = [
  "overview",
  "conversations",
  "told",
  "map",
  "list",
  "inbox",
  "activity",
  "search",
] as const;
export const GROWTHS = ["records", "links", "revisions"] as const;
const SORTS = ["recent", "title", "type", "links"] as const;

export type View = {
  page: (typeof PAGES)[number];
  focus: string | null;
  q: string;
  type: string[];
  project: string | null;
  active: boolean;
  today: Growth | null;
  valid_at: Day | null;
  known_at: Day | null;
  open: string[];
  sort: (typeof SORTS)[number];
  conversation: string | null;
  turn: string | null;
  quote: string | null;
  file: string | null;
  agent: string | null;
  branch: string | null;
  day: Day | null;
  after: string | null;
};

export const NO_FILTERS = { q: "", type: [], project: null, active: false, today: null };
export const NOW = { valid_at: null, known_at: null };
/** Leaves whatever one conversation, file, record or search is on show. */
export const NOWHERE = {
  conversation: null,
  turn: null,
  quote: null,
  file: null,
  focus: null,
  after: null,
  q: "",
};
// An address with one of these, and no page, is the map's.
const OF_THE_MAP = ["focus", "q", "type", "active", "today", "valid_at", "known_at", "open"];

function read(): View {
  const given = new URLSearchParams(location.search);
  const among = <T>(name: string, choices: readonly T[]) =>
    choices.find((choice) => choice === given.get(name));
  const day = (name: string) => [given.get(name) ?? ""].find(isDay) ?? null;
  return {
    page: among("page", PAGES) ?? (OF_THE_MAP.some((name) => given.has(name)) ? "map" : "overview"),
    focus: given.get("focus") || null,
    q: given.get("q") ?? "",
    type: given.getAll("type"),
    project: given.get("project") || null,
    active: given.get("active") === "true",
    today: among("today", GROWTHS) ?? null,
    valid_at: day("valid_at"),
    known_at: day("known_at"),
    open: given.getAll("open"),
    sort: among("sort", SORTS) ?? "recent",
    conversation: given.get("conversation") || null,
    turn: given.get("turn") || null,
    quote: given.get("quote") || null,
    file: given.get("file") || null,
    agent: given.get("agent") || null,
    branch: given.get("branch") || null,
    day: day("day"),
    after: given.get("after") || null,
  };
}

export const view = signal(read());
addEventListener("popstate", () => (view.value = read()));

export function address(change: Partial<View>): string {
  const next = { ...view.peek(), ...change };
  return location.pathname + search({ ...next, sort: next.sort === "recent" ? null : next.sort });
}

/** `replace` is for typing and dragging, whose every step should not be a page to go back to. */
export function go(change: Partial<View>, replace = false): void {
  view.value = { ...view.peek(), ...change };
  history[replace ? "replaceState" : "pushState"](null, "", address({}));
}

/** The change that opens a record, leaving a page or a project that would not show it. */
export function focusing(id: string): Partial<View> {
  const { page, project } = view.peek();
  const home = projectOf(id) ?? project;
  return {
    ...(!isBrowsing(page) && { ...NOWHERE, ...NOW, page: "map" }),
    focus: id,
    project: home === project ? project : null,
  };
}

/** By its present name. A shared record has none. */
export function projectOf(id: string): string | null {
  return projectName(id.match(/^([^:]+)\//)?.[1] ?? id.match(/^project:(.+)/)?.[1] ?? null);
}

export function isBrowsing(page: View["page"]): boolean {
  return page === "map" || page === "list";
}

export function isFiltered({ q, type, project, active, today }: View): boolean {
  return Boolean(q || type.length || project || active || today);
}

export function times({ valid_at, known_at }: View): Query {
  return { valid_at, known_at };
}

export function filters(shown: View): Query {
  const { q, type, project, active, today } = shown;
  return { q: q.trim(), type, project, active, today, ...times(shown) };
}
