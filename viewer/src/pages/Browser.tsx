// The map or the list, with the filters, the time controls and the record in focus.
import type { Loaded } from "../api/load";
import type { GraphMap, Status } from "../api/types";
import { Filters } from "../frame/Filters";
import { TimeBar } from "../frame/TimeBar";
import { MapView } from "../map/MapView";
import { Blank, Trouble } from "../parts/notices";
import { RecordPanel } from "../record/RecordPanel";
import { go, NO_FILTERS, NOW, view, type View } from "../state/view";
import { counted } from "../words";
import { List } from "./List";

export function Browser({ chart, status }: { chart: Loaded<GraphMap, View>; status?: Status }) {
  const { data: map, tag: shown, error } = chart;
  if (error) {
    return (
      <main>
        <Blank title="The map cannot be shown">
          <Trouble error={error} />
          <Reset />
        </Blank>
      </main>
    );
  }
  if (!map || !shown)
    return (
      <main>
        <Blank title="Drawing the map…" />
      </main>
    );
  if (!map.regions.length && !shown.project)
    return (
      <main>
        <FirstSteps turns={status?.turns ?? 0} />
      </main>
    );
  return (
    <main class={shown.focus ? "browser with-record" : "browser"}>
      <Filters counts={map.types} />
      <div class="stage">
        {view.value.page === "list" ? (
          <List />
        ) : (
          <>
            <MapView map={map} shown={shown} />
            <Advice map={map} shown={shown} />
          </>
        )}
      </div>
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

function FirstSteps({ turns }: { turns: number }) {
  return (
    <Blank title="Nothing has grown here yet">
      {turns > 0 ? (
        <p>
          Grove holds {counted(turns, "turn")}, which <code>grove recall</code> can search already.
          Records appear once a model or your agent has interpreted them.
        </p>
      ) : (
        <p>Records appear here as your agents work.</p>
      )}
      <ol class="steps">
        <li>
          Connect an agent, so that it can remember and recall.<pre>grove connect claude-code</pre>
        </li>
        <li>
          Read the logs that you have already.<pre>grove ingest PATH</pre>
        </li>
        <li>
          Or look around an invented history first.<pre>grove demo --serve --port 0</pre>
        </li>
      </ol>
    </Blank>
  );
}
