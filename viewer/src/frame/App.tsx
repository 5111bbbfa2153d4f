import { useEffect, useState } from "preact/hooks";
import { call, route } from "../api/client";
import { refresh, useLoad } from "../api/load";
import type { GraphMap, Receipt, Status } from "../api/types";
import { Activity } from "../pages/Activity";
import { Browser } from "../pages/Browser";
import { Inbox } from "../pages/Inbox";
import { Toast } from "../parts/notices";
import { filters, go, view, type View } from "../state/view";
import { Header } from "./Header";

const POLL = 5000;

export function App() {
  const wanted = view.value;
  const { focus, open, page } = wanted;
  const chart = useLoad<GraphMap, View>(
    route("map", null, { ...filters(wanted), focus, open }),
    wanted,
  );
  const status = useLoad<Status>(route("status"));
  const offline = useLiveUpdates();
  useEffect(() => {
    addEventListener("keydown", shortcuts);
    return () => removeEventListener("keydown", shortcuts);
  }, []);
  return (
    <div class="app" aria-busy={chart.loading}>
      <Header map={chart.data} status={status.data} />
      {offline && (
        <p class="notice bad offline" role="alert">
          The daemon does not answer, so this may be out of date.
        </p>
      )}
      {page === "inbox" ? (
        <Inbox />
      ) : page === "activity" ? (
        <Activity status={status} />
      ) : (
        <Browser chart={chart} status={status.data} />
      )}
      <Toast />
    </div>
  );
}

/** Reads everything again when a receipt or the status shows that something has changed. */
function useLiveUpdates(): boolean {
  const [offline, setOffline] = useState(false);
  useEffect(() => {
    let seen: string | undefined;
    let timer: number | undefined;
    let stopped = false;
    async function poll() {
      if (!document.hidden) {
        const now = await pulse().catch(() => "");
        setOffline(!now);
        if (now && seen !== undefined && now !== seen) refresh();
        seen = now;
      }
      if (!stopped) timer = setTimeout(poll, POLL);
    }
    void poll();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, []);
  return offline;
}

async function pulse(): Promise<string> {
  const [{ receipts }, { health, records, inbox, failures, phases, turns }] = await Promise.all([
    call<{ receipts: Receipt[] }>(route("receipts", null, { limit: 1 })),
    call<Status>(route("status")),
  ]);
  const operations = view.peek().page === "activity" || !records ? [phases, turns] : [];
  return JSON.stringify([receipts[0]?.id, health, records, inbox, failures, operations]);
}

function shortcuts(event: KeyboardEvent): void {
  if ((event.target as Element).closest("form, input[type=search], select")) return;
  if (event.key === "Escape" && view.value.focus) go({ focus: null });
  if (event.key === "/") {
    event.preventDefault();
    document.querySelector<HTMLElement>("input[type=search]")?.focus();
  }
}
