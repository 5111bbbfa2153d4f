import type { Conversation } from "../api/work";
import { ConversationLink } from "../parts/links";
import { Tag } from "../parts/notices";
import { view } from "../state/view";
import { clockText, dayOf, dayText } from "../time";
import { counted } from "../words";

/** Conversations under the day of their last turn. */
export function Days({ conversations }: { conversations: Conversation[] }) {
  const days = Map.groupBy(conversations, (each) => dayOf(each.ended_at));
  return [...days].map(([day, own]) => (
    <section key={day} class="day">
      <h4>{dayText(day)}</h4>
      <ul class="card rows">
        {own.map((each) => (
          <li key={each.short_id}>
            <ConversationLink id={each.short_id}>{each.title}</ConversationLink>
            <p class="soft small">
              {facts(each).join(" · ")} {each.unfinished.length > 0 && <Tag word="unfinished" />}
            </p>
          </li>
        ))}
      </ul>
    </section>
  ));
}

function facts(conversation: Conversation): string[] {
  const { ended_at, project, agent, branch, headless, turns, files, commits } = conversation;
  return [
    clockText(ended_at),
    view.value.project ? null : project,
    agent,
    branch,
    headless ? "run by a program" : null,
    counted(turns, "turn"),
    files.length ? counted(files.length, "file") : null,
    commits.length ? counted(commits.length, "commit") : null,
  ].filter((fact) => fact !== null);
}
