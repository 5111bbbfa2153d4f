import { route } from "../api/client";
import { useLoad } from "../api/load";
import type { Lineage, Neighbours } from "../api/types";
import { RecordLink } from "../parts/links";
import { Failed, StateTags } from "../parts/notices";
import { times, type View } from "../state/view";
import { spaced } from "../words";

const LIMIT = 60;

export function Rests({
  id,
  shown,
  downstream = false,
}: {
  id: string;
  shown: View;
  downstream?: boolean;
}) {
  const { data, error } = useLoad<Lineage>(
    route("why", id, { ...times(shown), downstream, limit: LIMIT }),
  );
  const steps = data?.steps.filter((step) => step.depth) ?? [];
  const heading = downstream ? "What rests on it" : "What it rests on";
  return (
    <section aria-label={heading}>
      <h3>{heading}</h3>
      <Failed error={error} />
      {data && !steps.length && <p class="soft">No other record.</p>}
      <ul class="related">
        {steps.map(({ record, depth }) => {
          const quote = record.evidence.findLast((item) => item.quote)?.quote;
          return (
            <li
              key={record.id}
              class={depth > 1 ? "deeper" : ""}
              style={{ marginInlineStart: `${Math.min(depth - 1, 5) * 12}px` }}
            >
              <RecordLink record={record} /> <StateTags record={record} />
              {!downstream && quote && <q dir="auto">{quote}</q>}
            </li>
          );
        })}
      </ul>
      {data?.truncated && <p class="soft small">These are the nearest {LIMIT}.</p>}
    </section>
  );
}

export function Links({ id, shown }: { id: string; shown: View }) {
  const { data, error } = useLoad<Neighbours>(
    route("neighbours", id, { ...times(shown), limit: LIMIT }),
  );
  const records = new Map(data?.records.map((record) => [record.id, record]));
  return (
    <section aria-label="Links">
      <h3>Links</h3>
      <Failed error={error} />
      {data && !data.links.length && <p class="soft">It is not linked to anything.</p>}
      <ul class="related">
        {data?.links.map(({ id: slot, from, verb, to }) => {
          const other = records.get(from === id ? to : from);
          return (
            other && (
              <li key={`${slot} ${other.id}`} class="linked">
                <span class="soft">{from === id ? `${spaced(verb)} →` : `← ${spaced(verb)}`}</span>
                <span>
                  <RecordLink record={other} /> <StateTags record={other} />
                </span>
              </li>
            )
          );
        })}
      </ul>
      {data?.truncated && (
        <p class="soft small">These are the first {LIMIT}. The map shows the rest.</p>
      )}
    </section>
  );
}
