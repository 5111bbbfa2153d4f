import { report } from "../api/act";
import { route } from "../api/client";
import { useLoad } from "../api/load";
import type { FullRecord } from "../api/types";
import { RecordLink } from "../parts/links";
import { Failed } from "../parts/notices";
import { projectName } from "../state/setting";
import { view } from "../state/view";
import { counted } from "../words";

const MOST = 1000;

/** The rules in force, and the same as lines for an agent's own instructions. */
export function Kept() {
  const query = { project: view.value.project, type: "convention", active: true, limit: MOST };
  const { data, error } = useLoad<{ records: FullRecord[] }>(route("records", null, query));
  const rules = data?.records.toSorted((a, b) => b.recorded_at.localeCompare(a.recorded_at)) ?? [];
  const lines = asLines(rules);

  async function copy(): Promise<string> {
    // A page that is not on HTTPS or this machine has no clipboard.
    if (!navigator.clipboard) throw new Error("Open the lines below, and copy them from there.");
    await navigator.clipboard.writeText(`${lines}\n`);
    return `Copied ${counted(rules.length, "line")}.`;
  }

  return (
    <section aria-label="Kept">
      {data && <h3>{counted(rules.length, "rule")} kept</h3>}
      <Failed error={error} />
      {data && !rules.length && <p class="soft">What you keep appears here.</p>}
      {rules.length > 0 && (
        <>
          <p>
            <button onClick={() => report(copy())}>Copy for AGENTS.md or CLAUDE.md</button>
          </p>
          <ul class="card rows">
            {rules.map((record) => (
              <li key={record.id}>
                <p>
                  <RecordLink record={record} />{" "}
                  {!(record.project && view.value.project) && (
                    <span class="tag">{scopeOf(record)}</span>
                  )}
                </p>
              </li>
            ))}
          </ul>
          <details>
            <summary>As lines</summary>
            <pre>{lines}</pre>
          </details>
        </>
      )}
    </section>
  );
}

function scopeOf({ project }: FullRecord): string {
  return projectName(project) ?? "all projects";
}

/** An AGENTS.md is one project's, so the rules of several come under headings. */
function asLines(rules: FullRecord[]): string {
  const line = ({ title, body }: FullRecord) =>
    `- ${[title, body].filter(Boolean).join(": ").replace(/\s+/g, " ")}`;
  const list = (some: FullRecord[]) => some.map(line).join("\n");
  if (new Set(rules.filter((rule) => rule.project).map(scopeOf)).size < 2) return list(rules);
  const scopes = [...Map.groupBy(rules, scopeOf)];
  return scopes.map(([scope, own]) => `## ${scope}\n\n${list(own)}`).join("\n\n");
}
