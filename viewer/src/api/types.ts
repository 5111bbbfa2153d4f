// The parts of the daemon's answers that the viewer reads. /openapi.json is the reference.

export type Instant = string;
export type Day = string;
export type Basis = "stated" | "observed" | "inferred" | "derived";
export type Standing = "current" | "proposed" | "disputed" | "superseded" | "retracted";
export type Growth = "records" | "links" | "revisions";
export type Fields = Record<string, unknown>;

export interface Visitor {
  name: string;
  access: "read" | "write" | "admin";
  projects: string[] | null;
  timezone: string;
}
export interface Schema {
  types: Record<string, { description: string; family: "frame" | "journal"; statuses: string[] }>;
}
export interface Summary {
  id: string;
  type: string;
  title: string;
  status: string | null;
  standing: Standing;
  active: boolean;
  ended?: boolean;
  noted?: boolean;
  flags?: string[];
}
export interface MapEntry extends Summary {
  project: string | null;
  waiting: boolean;
  region: string;
  degree: number;
  recorded_at: Instant;
}
export interface MapNode extends MapEntry {
  x: number;
  y: number;
  marked: boolean;
}
export interface Region {
  id: string;
  title: string;
  radius: number;
  records: number;
  drawn: number;
  marked: number;
  pinned: [number, number] | null;
  neighbours: string[];
}
export interface Calendar {
  today: Day;
  began: Record<Day, number>;
  learned: Record<Day, number>;
}
export interface GraphMap {
  totals: { records: number; links: number; active: number };
  today: { day: Day } & Record<Growth, number>;
  calendar: Calendar;
  types: Record<string, number>;
  regions: Region[];
  nodes: MapNode[];
  links: [from: number, verb: string, to: number, marked: boolean][];
  bridges: [string, string, number][];
  folded: boolean;
}
export interface Roster {
  total: number;
  records: MapEntry[];
}
export interface Evidence {
  source: string;
  locator: string | null;
  quote: string | null;
  checked: boolean;
}
export interface Link {
  id: string;
  from: string;
  verb: string;
  to: string;
  standing: Standing;
}
export interface FullRecord extends Summary {
  project: string | null;
  body: string;
  aliases: string[];
  attributes: Fields;
  basis: Basis;
  revision: number;
  set_by: Record<string, number>;
  valid_to: Instant | null;
  state_from: Instant;
  state_to: Instant | null;
  created_at: Instant;
  recorded_at: Instant;
  reason: string | null;
  replaced_by: string | null;
  verify: {
    locator: string | null;
    due: Instant | null;
    checked_at: Instant | null;
    finding: string | null;
  } | null;
  flags: string[];
  evidence: Evidence[];
  links: Link[];
}
export interface Neighbours {
  records: Summary[];
  links: Link[];
  truncated: boolean;
}
export interface Lineage {
  steps: { record: FullRecord; depth: number; via: Link | null }[];
  truncated: boolean;
}
export interface Revision {
  subject: string;
  revision: number;
  op: string;
  fields: Fields;
  said_at: Instant;
  valid_from: Instant | null;
  recorded_at: Instant;
  basis: Basis;
  reason: string | null;
  corrects: number | null;
  target: number | null;
  settles: number[];
  author: string;
  outcome: string;
  withdrawn: boolean;
  noted?: boolean;
}
export interface History {
  id: string;
  revisions: Revision[];
  links: Revision[];
}
export interface Turn {
  id: string;
  role: "human" | "agent" | "tool";
  speaker: string;
  text: string;
  at: Instant;
  seq: number;
  conversation: string;
  project: string;
  source: { path: string; line: number; locator: string | null };
  detail?: {
    kind?: string;
    question?: string;
    files?: string[];
    failed?: boolean;
    approved?: boolean;
  };
}
export interface InboxItem {
  id: string;
  record: string;
  subject: string;
  kind: "proposal" | "dispute" | "merge" | "project_merge";
  revisions: number[];
  reason: string;
  given_reason: string;
  op: string;
  fields: Fields;
  against_fields: Fields;
  target: number | null;
  basis: Basis;
  evidence: Evidence[];
  author: string;
  project: string;
  valid_from: Instant;
  recorded_at: Instant;
}
export interface Project {
  slug: string;
  merged?: string[];
}
export interface Receipt {
  id: string;
  recorded_at: Instant;
  project: string;
  author: string;
  token: string;
  items: {
    op: string;
    record: string | null;
    outcome: string;
    reason: string | null;
    revision: number | null;
  }[];
}
export interface Failure {
  id: string;
  phase: string;
  key: string;
  source: string;
  line: number | null;
  error: string;
  next_step: string;
  attempts: number;
  last_at: Instant;
}
export interface Run {
  id: string;
  outcome: string;
  started_at: Instant;
  counts: Record<string, number>;
  tokens: number;
  error: string | null;
  note: string | null;
}
export interface Status {
  health: "ok" | "degraded" | "failing";
  turns: number | null;
  records: number | null;
  failures: number | null;
  inbox: number | null;
  backlog: { capture: number; embed: number; interpret: number } | null;
  phases: Record<string, { last_run: Instant | null; pause_reason: string | null }>;
  model: {
    name: string | null;
    tokens_today: number;
    calls_today: number;
    daily_tokens: number;
  } | null;
  watch: string[];
  store: string;
  version: string;
  problems: string[];
  notes: string[];
}
