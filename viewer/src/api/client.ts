import { signal } from "@preact/signals";

const KEY = "grove-token";
const UNREACHABLE = "The daemon does not answer. Check that `grove serve` is running.";

/** A stand-in that lasts for this tab. It travels in a header, which no other site can set. */
export const token = signal(sessionStorage.getItem(KEY));

export type Query = Record<string, string | number | boolean | string[] | null>;

export function search(query: Query): string {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    for (const item of [value].flat()) if (item) parameters.append(name, String(item));
  }
  return parameters.size ? `?${parameters}` : "";
}

export function route(path: string, id: string | null = null, query: Query = {}): string {
  return `../v1/${path}${id === null ? "" : `/${encodeURIComponent(id)}`}${search(query)}`;
}

export async function call<T>(url: string, body?: object): Promise<T> {
  const sent = token.peek();
  if (!sent && url.startsWith("../v1/")) throw new Error("This tab is signed out.");
  const response = await fetch(url, {
    headers: { Authorization: `Bearer ${sent}` },
    cache: "no-store",
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  }).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (response.status === 401 && url.startsWith("../v1/") && sent === token.peek()) keep(null);
  const answer = await response.json().catch(() => null);
  if (!response.ok || !answer)
    throw new Error(answer?.detail ?? UNREACHABLE, { cause: response.status });
  return answer;
}

/** Trades the ticket in the link, if there is one, and takes it out of the address first. */
export async function redeemTicket(): Promise<void> {
  const ticket = new URLSearchParams(location.hash.slice(1)).get("ticket");
  if (!ticket) return;
  history.replaceState(null, "", location.pathname + location.search);
  keep((await call<{ token: string }>("session", { ticket })).token);
}

// A tab that a link opens starts with nothing, so it asks this site's other tabs.
const tabs = new BroadcastChannel(KEY);
const PATIENCE = 300;
tabs.addEventListener("message", ({ data }) => {
  if (data.wanted && token.peek()) tabs.postMessage({ token: token.peek() });
});

export function borrowToken(): Promise<void> {
  return new Promise((done) => {
    const asking = AbortSignal.timeout(PATIENCE);
    const take = ({ data }: MessageEvent) => data.token && done(keep(data.token));
    tabs.addEventListener("message", take, { signal: asking });
    asking.addEventListener("abort", () => done());
    tabs.postMessage({ wanted: true });
  });
}

function keep(value: string | null): void {
  if (value) sessionStorage.setItem(KEY, value);
  else sessionStorage.removeItem(KEY);
  token.value = value;
}
