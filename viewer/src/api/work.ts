// The daemon's answers about conversations, statements and searches.
import type { FullRecord, Instant, Turn } from "./types";

export interface Conversation {
  id: string;
  short_id: string;
  project: string;
  title: string;
  agent: string | null;
  branch: string | null;
  headless: boolean;
  started_at: Instant;
  ended_at: Instant;
  turns: number;
  last_request: string;
  outcome: string;
  files: string[];
  commits: string[];
  pull_requests: string[];
  unfinished: string[];
}
export interface Conversations {
  conversations: Conversation[];
  next: string | null;
}
export interface OpenedConversation extends Conversation {
  requests: { turn: string; at: Instant; text: string }[];
  records: FullRecord[];
}
export interface Transcript {
  turns: Turn[];
  has_earlier: boolean;
  has_later: boolean;
}
export interface Statement {
  record: FullRecord;
  times: number;
  sources: Turn[];
  twins: FullRecord[];
}
export interface Noted {
  total: number;
  statements: Statement[];
}
export interface Hit {
  kind: "record" | "conversation" | "turn";
  id: string;
  title: string;
  text: string;
  reason: string;
  project: string | null;
  at: Instant;
  record: FullRecord | null;
  speaker: string | null;
  conversation: string | null;
}
export interface Hits {
  hits: Hit[];
  unknown: string[];
}
export interface Answer {
  answer: string;
  citations: string[];
  to_verify: string[];
}
export interface Blame {
  origins: {
    conversation: string;
    turn: string;
    at: Instant;
    title: string;
    request: string;
    records: FullRecord[];
  }[];
  rules: FullRecord[];
}
