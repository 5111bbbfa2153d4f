import { useEffect, useState } from "preact/hooks";
import { call, route } from "../api/client";
import { reading, refresh, useLoad, type Loaded } from "../api/load";
import type { Project, Receipt, Status } from "../api/types";
import { ConversationList } from "../conversations/ConversationList";
import { ConversationPage } from "../conversations/ConversationPage";
import { FileHistory } from "../conversations/FileHistory";
import { Activity } from "../pages/Activity";
import { Browser } from "../pages/Browser";
import { Inbox } from "../pages/Inbox";
import { Overview } from "../pages/Overview";
import { Search } from "../pages/Search";
import { Toast } from "../parts/notices";
import { projects } from "../state/setting";
import { go, isBrowsing, view } from "../state/view";
import { dayOf } from "../time";
import { Told } from "../told/Told";
import { Header } from "./Header";

const POLL = 5000;

export function App({ hidden }: { hidden: boolean }) {
  const status = useLoad<Status>(route("status"));
  const known = useLoad<{ projects: Project[] }>(route("projects")).data;
  useEffect(() => void (projects.value = known?.projects ?? []), [known]);
  const offline = useLiveUpdates();
  useEffect(() => {
    addEventListener("keydown", shortcuts);
    return () => removeEventListener("keydown", shortcuts);
  }, []);
  return (
    <div class="app" hidden={hidden} aria-busy={status.loading || reading.value > 0}>
      <button class="skip" onClick={skipToContent}>
        Skip to the content
      </button>
      <Header status={status.data} />
      {offline && (
        <p class="notice bad offline" role="alert">
          The daemon does not answer, so this may be out of date.
        </p>
      )}
      <Page status={status} />
      <Toast />
    </div>
  );
}

function Page({ status }: { status: Loaded<Status> }) {
  const { page, file, conversation, turn } = view.value;
  // Records that came with no conversation give an overview nothing to show.
  const hasOnlyRecords = status.data?.turns === 0 && Boolean(status.data.records);
  useEffect(() => {
    if (page === "overview" && hasOnlyRecords) go({ page: "map" }, true);
  }, [page, hasOnlyRecords]);
  switch (page) {
    case "overview":
      return <Overview status={status} />;
    case "conversations":
      if (file) return <FileHistory key={file} path={file} />;
      if (conversation ?? turn) return <ConversationPage key={conversation ?? turn} />;
      return <ConversationList />;
    case "told":
      return <Told />;
    case "search":
      return <Search status={status.data} />;
    case "inbox":
      return <Inbox />;
    case "activity":
      return <Activity status={status} />;
    default:
      return <Browser status={status.data} />;
  }
}

function skipToContent(): void {
  const content = document.getElementById("content");
  (content?.querySelector<HTMLElement>("tbody a") ?? content)?.focus();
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
  const { page } = view.peek();
  const own = [page === "activity" && phases, (!isBrowsing(page) || !records) && turns];
  const today = dayOf(new Date().toISOString()); // the day's counters start again at midnight
  return JSON.stringify([receipts[0]?.id, health, records, inbox, failures, today, own]);
}

function shortcuts(event: KeyboardEvent): void {
  if ((event.target as Element).closest("form, select")) return;
  if (event.key === "Escape" && view.value.focus) go({ focus: null });
  if (event.key === "/") {
    event.preventDefault();
    document.querySelector<HTMLElement>("input[type=search]")?.focus();
  }
}
