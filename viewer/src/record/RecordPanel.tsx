import { useEffect, useRef, useState } from "preact/hooks";
import { route } from "../api/client";
import { useLoad } from "../api/load";
import type { Evidence, FullRecord, History } from "../api/types";
import { Mark } from "../parts/Mark";
import { Failed } from "../parts/notices";
import { Quote } from "../parts/Quote";
import { mayWrite, projectName } from "../state/setting";
import { go, NOW, times, type View } from "../state/view";
import { capital, counted, spaced } from "../words";
import { Actions } from "./Actions";
import { Links, Rests } from "./Relations";
import { State } from "./State";
import { Timeline } from "./Timeline";

const FIRST_QUOTES = 3;

export function RecordPanel({ id, shown, exists }: { id: string; shown: View; exists: boolean }) {
  const { data: record, error } = useLoad<FullRecord>(
    exists ? route("records", id, times(shown)) : null,
  );
  const history = useLoad<History>(route("history", id));
  const panel = useFocusReturn();
  const travelling = Boolean(shown.valid_at || shown.known_at);
  // What was only noted is judged by the words that it came from, so they come first.
  const isNoted = record?.flags.includes("noted");
  useEffect(() => {
    if (history.data && history.data.id !== id) go({ focus: history.data.id }, true);
  }, [history.data]);
  return (
    <aside class="panel" aria-label="Record" tabIndex={-1} ref={panel}>
      <header>
        <p class="kind">
          {record && (
            <>
              <Mark type={record.type} active={record.active} /> {capital(spaced(record.type))} ·{" "}
              {projectName(record.project) ?? "shared"}
            </>
          )}
        </p>
        <button
          class="bare"
          aria-label="Close"
          title="Close (Esc)"
          onClick={() => go({ focus: null })}
        >
          <svg class="icon" viewBox="0 0 16 16">
            <path d="M3.5 3.5l9 9M12.5 3.5l-9 9" />
          </svg>
        </button>
      </header>
      <Failed error={error ?? history.error} />
      {!exists && history.data && (
        <>
          <h2>{id}</h2>
          <p class="notice">At these times, this record had not begun or was not yet known.</p>
        </>
      )}
      {record && <State record={record} />}
      {record && mayWrite() && !travelling && <Actions record={record} />}
      {record && mayWrite() && travelling && (
        <p class="soft small">
          To change this record,{" "}
          <button class="plain" onClick={() => go(NOW)}>
            return to the present
          </button>
          .
        </p>
      )}
      {record && isNoted && <Quotes evidence={record.evidence} />}
      {history.data && <Timeline history={history.data} shown={shown} />}
      {record && (
        <>
          {!isNoted && <Quotes evidence={record.evidence} />}
          <Rests id={id} shown={shown} />
          <Rests id={id} shown={shown} downstream />
          <Links id={id} shown={shown} />
          <p class="soft small">
            <code>{id}</code> · revision {record.revision}
          </p>
        </>
      )}
    </aside>
  );
}

function Quotes({ evidence }: { evidence: Evidence[] }) {
  const [all, setAll] = useState(false);
  const shown = evidence.toReversed().slice(0, all ? undefined : FIRST_QUOTES);
  return (
    <section>
      <h3>Evidence</h3>
      {!evidence.length && <p class="soft">Nobody cited a source for this.</p>}
      {shown.map((item) => (
        <Quote key={JSON.stringify(item)} evidence={item} unfolded />
      ))}
      {shown.length < evidence.length && (
        <button class="plain" onClick={() => setAll(true)}>
          Show {counted(evidence.length - shown.length, "earlier source")}
        </button>
      )}
    </section>
  );
}

/** The keyboard goes to the panel when it opens, and back to where it was when it closes. */
function useFocusReturn() {
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    const before = document.activeElement as HTMLElement | null;
    panel.current?.focus();
    return () => {
      if (document.activeElement === document.body) before?.focus();
    };
  }, []);
  return panel;
}
