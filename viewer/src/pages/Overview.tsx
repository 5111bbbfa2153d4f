// The first screen: projects, recent work, the next brief, and the one thing to do next.
import { useState } from "preact/hooks";
import { route } from "../api/client";
import { useLoad, type Loaded } from "../api/load";
import type { Status } from "../api/types";
import type { Conversation, Conversations, Noted } from "../api/work";
import { Days } from "../conversations/Days";
import { Go } from "../parts/links";
import { Failed } from "../parts/notices";
import { ProjectChoice, Sheet } from "../parts/Sheet";
import { mayWrite, projects } from "../state/setting";
import { NOWHERE, view } from "../state/view";
import { dayOf, dayText } from "../time";
import { counted } from "../words";

const LOOKED_AT = 200;
const RECENT = 12;
const PROJECTS_SHOWN = 5; // one row, so that the work stays in sight

export function Overview({ status }: { status: Loaded<Status> }) {
  const { project } = view.value;
  const { data, error } = useLoad<Conversations>(
    route("conversations", null, { project, limit: LOOKED_AT }),
  );
  const noted = useLoad<Noted>(route("noted", null, { project, limit: 1 }));
  const recent = data?.conversations ?? [];
  // What a program ran would crowd out a person's own work.
  const asked = recent.filter((each) => each.last_request && !each.headless);
  const shown = (asked.length ? asked : recent).slice(0, RECENT);
  const briefed = project ?? shown[0]?.project;
  return (
    <Sheet wide title={project ?? "Your work"} tools={<ProjectChoice />}>
      <Failed error={error ?? noted.error ?? status.error} />
      {status.data && noted.data && <NextStep status={status.data} noted={noted.data.total} />}
      {!project && data && <Projects recent={recent} isAll={!data.next} />}
      {briefed && (
        <div class="halves">
          <section aria-label="Recent work">
            <h3>Recent work</h3>
            {!recent.length && <p class="soft">No conversation is stored for this project.</p>}
            <Days conversations={shown} />
            <Go to={{ ...NOWHERE, page: "conversations" }}>All conversations</Go>
          </section>
          <NextBrief key={briefed} project={briefed} />
        </div>
      )}
    </Sheet>
  );
}

function NextStep({ status, noted }: { status: Status; noted: number }) {
  const step = (text: string, action: string, page: "activity" | "inbox" | "told") => (
    <>
      <p>{text}</p>
      <Go to={{ ...NOWHERE, page }} class="button primary">
        {action}
      </Go>
    </>
  );
  const command = (text: string, line: string) => (
    <>
      <p>{text}</p>
      <pre>{line}</pre>
    </>
  );
  function next() {
    if (status.health !== "ok")
      return step("Something is not working, so memory may be behind.", "See what", "activity");
    if (!status.turns)
      return command("Connect your agents, and let Grove read their history.", "grove setup");
    if (status.inbox && mayWrite())
      return step(`The inbox holds ${counted(status.inbox, "item")} for you.`, "Open it", "inbox");
    if (noted && mayWrite()) {
      const text = `Grove noted ${counted(noted, "statement")} of yours as likely to last.`;
      return step(text, "Keep or drop them", "told");
    }
    if (!status.watch.length && mayWrite() && status.turns)
      return command("Grove watches no logs, so it misses new conversations.", "grove setup");
    return <p>Nothing needs you. Your agents are briefed from what is here.</p>;
  }
  return (
    <section class="card next" aria-label="Next step">
      {next()}
    </section>
  );
}

/** Those with recent work come first. */
function Projects({ recent, isAll }: { recent: Conversation[]; isAll: boolean }) {
  const byProject = Map.groupBy(recent, (each) => each.project);
  const slugs = [...new Set([...byProject.keys(), ...projects.value.map(({ slug }) => slug)])];
  const [all, setAll] = useState(false);
  return (
    <section class="tiles projects" aria-label="Projects">
      {slugs.slice(0, all ? undefined : PROJECTS_SHOWN).map((project) => {
        const own = byProject.get(project);
        const count = own && counted(own.length, isAll ? "conversation" : "recent conversation");
        return (
          <Go key={project} to={{ project }} class="card">
            <b>{project}</b>
            <span class="soft small">
              {own ? `${count} · ${dayText(dayOf(own[0]!.ended_at))}` : "No recent conversation"}
            </span>
          </Go>
        );
      })}
      {!all && slugs.length > PROJECTS_SHOWN && (
        <button class="plain" onClick={() => setAll(true)}>
          Show all {counted(slugs.length, "project")}
        </button>
      )}
    </section>
  );
}

function NextBrief({ project }: { project: string }) {
  const { data, error } = useLoad<{ text: string }>(route("resume", null, { project }));
  // Less the tags that wrap it, and the ids that only an agent needs.
  const lines = data?.text.split("\n").slice(2, -1) ?? [];
  return (
    <section aria-label="The next brief">
      <h3>What the next conversation in {project} will be told</h3>
      <Failed error={error} />
      {data && (
        <div class="card brief">
          {!lines.length && <p class="soft">Nothing yet.</p>}
          {lines.map((line) => (
            <p dir="auto" class={lineKind(line)}>
              {line.replace(/^- \[[^\]]*\] /, "")}
            </p>
          ))}
        </div>
      )}
    </section>
  );
}

function lineKind(line: string): string {
  if (line.startsWith("- ")) return "item";
  if (line.startsWith("  ")) return "detail";
  return line.endsWith(":") ? "heading" : "soft";
}
