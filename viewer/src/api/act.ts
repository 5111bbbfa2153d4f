import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { call } from "./client";
import { refresh } from "./load";
import type { Receipt } from "./types";

/** What the last action did, for the toast. */
export const news = signal<{ text: string } | null>(null);

/** Runs a write. Its trouble is kept for the form that sent it, so that nothing typed is lost. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  async function act(work: () => Promise<string>): Promise<void> {
    setBusy(true);
    setError(undefined);
    try {
      news.value = { text: await work() };
    } catch (trouble) {
      setError((trouble as Error).message);
    }
    setBusy(false);
    refresh();
  }
  return { act, busy, error };
}

/** A declined change comes in a 200, and must not pass for a success. */
export async function write(url: string, body: object, done: string): Promise<string> {
  const { items } = await call<Receipt>(url, body);
  const declined = items.find((item) => item.outcome === "declined");
  if (declined) throw new Error(`Declined: ${declined.reason}`);
  const waiting = items.find((item) => ["proposed", "disputed"].includes(item.outcome));
  return waiting ? `It waits in the inbox: ${waiting.reason}` : done;
}
