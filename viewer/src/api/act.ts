import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { call } from "./client";
import { refresh } from "./load";
import type { Receipt } from "./types";

/** What the last action did, for the toast. */
export const news = signal<{ text: string; bad?: boolean } | null>(null);

/** Tells how a piece of work ended, and returns whether it worked. */
export async function report(work: Promise<string>): Promise<boolean> {
  news.value = await work.then(
    (text) => ({ text }),
    (error: Error) => ({ text: error.message, bad: true }),
  );
  return !news.value.bad;
}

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
      const { message, cause } = trouble as Error;
      // What is gone takes its form with it at the next reading, so the form cannot tell of it.
      if (cause === 404) news.value = { text: `Nothing was done. ${message}`, bad: true };
      else setError(message);
    }
    setBusy(false);
    refresh();
  }
  return { act, busy, error };
}

export async function write(url: string, body: object, done: string): Promise<string> {
  return told(await call<Receipt>(url, body), done);
}

/** A change that was declined, or that changed nothing, comes in a 200, and must not pass for a success. */
export function told({ items }: Receipt, done: string): string {
  const declined = items.find((item) => item.outcome === "declined");
  if (declined) throw new Error(`Declined: ${declined.reason}`);
  if (items.every((item) => item.outcome === "unchanged"))
    throw new Error(`Nothing changed${items[0]?.reason ? `: ${items[0].reason}` : ""}.`);
  const waiting = items.find((item) => ["proposed", "disputed"].includes(item.outcome));
  return waiting ? `It waits in the inbox: ${waiting.reason}` : done;
}
