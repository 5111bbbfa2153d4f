// The map or the list, with the filters, the time controls and the record in focus.
import { route } from "../api/client";
import { useLoad } from "../api/load";
import type { GraphMap, Status } from "../api/types";
import { Counters } from "../frame/Counters";
import { Filters } from "../frame/Filters";
import { TimeBar } from "../frame/TimeBar";
import { MapView } from "../map/MapView";
import { Go } from "../parts/links";
import { Blank, Failed } from "../parts/notices";
import { RecordPanel } from "../record/RecordPanel";
import { filters, go, NO_FILTERS, NOW, view, type View } from "../state/view";
import { counted } from "../words";
import { List } from "./List";

export function Browser({ status }: { status?: Status }) {
  const wanted = view.value;
  const query = { ...filters(wanted), focus: wanted.focus, open: wanted.open };
  const chart = useLoad<GraphMap, View>(route("map", null, query), { tag: wanted });
  const { data: map, tag: shown, error } = chart;
  if (!map || !shown)
    return (
      <main>
        <Blank title={error ? "The map cannot be shown" : "Drawing the map…"}>
          <Failed error={error} />
          {error && <Reset />}
        </Blank>
      </main>
    );
  if (!map.regions.length && !shown.project)
    return (
      <main>
        <NoRecords turns={status?.turns ?? 0} />
      </main>
    );
  return (
    <main class={shown.focus ? "browser with-record" : "browser"}>
      <div class="stage" id="content" tabIndex={-1}>
        {wanted.page === "list" ? (
          <List />
        ) : (
          <>
            <MapView map={map} shown={shown} />
            <Advice map={map} shown={shown} />
          </>
        )}
        {error && (
          <div class="over">
            <Failed error={error} />
          </div>
        )}
      </div>
      <Counters map={map} />
      <Filters counts={map.types} />
      <TimeBar calendar={map.calendar} />
      {shown.focus && (
        <RecordPanel
          key={shown.focus}
          id={shown.focus}
          shown={shown}
          exists={map.nodes.some((node) => node.id === shown.focus)}
        />
      )}
    </main>
  );
}

function Reset() {
  return (
    <button onClick={() => go({ ...NO_FILTERS, ...NOW, focus: null, open: [] })}>
      Show everything, now
    </button>
  );
}

function Advice({ map, shown }: { map: GraphMap; shown: View }) {
  if (!map.nodes.length && !map.folded) {
    return (
      <Blank
        title={
          map.totals.records ? "No record passes these filters" : "Nothing is known for these times"
        }
      >
        <Reset />
      </Blank>
    );
  }
  if (!map.folded) return null;
  return (
    <p class="advice">
      Too many records to draw at once. Select a region to open it.
      {shown.open.length > 0 && (
        <button class="plain" onClick={() => go({ open: [], focus: null })}>
          Close regions
        </button>
      )}
    </p>
  );
}

function NoRecords({ turns }: { turns: number }) {
  return (
    <Blank title="No records yet">
      {turns > 0 ? (
        <p>
          Grove holds {counted(turns, "turn")}, which you can search and{" "}
          <Go to={{ page: "conversations" }}>read as conversations</Go>. Records appear as they show
          decisions, rules and changed files.
        </p>
      ) : (
        <>
          <p>Connect your agents, and let Grove read their history.</p>
          <pre>grove setup</pre>
        </>
      )}
    </Blank>
  );
}
