// The noted statements, to be gone through with one key each.
import { useEffect, useRef, useState } from "preact/hooks";
import { report } from "../api/act";
import { route } from "../api/client";
import { refresh, useLoad } from "../api/load";
import type { FullRecord } from "../api/types";
import type { Noted, Statement } from "../api/work";
import { Form } from "../parts/Form";
import { TurnLink } from "../parts/links";
import { Failed } from "../parts/notices";
import { ProjectChoice, Sheet } from "../parts/Sheet";
import { mayWrite } from "../state/setting";
import { view } from "../state/view";
import { dayOf, dayText } from "../time";
import { counted } from "../words";
import { Kept } from "./Kept";
import { drop, keep, share, undrop } from "./verdicts";

const KEYS = { k: "Keep", r: "Reword", s: "Share", d: "Drop" };
const MOVES: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };
type Key = keyof typeof KEYS;

export function Told() {
  const { data, error } = useLoad<Noted>(route("noted", null, { project: view.value.project }));
  // A statement leaves at the key press, so that the next key meets the next one.
  const [gone, setGone] = useState<ReadonlySet<string>>(new Set());
  const [place, setPlace] = useState(0);
  const [rewording, setRewording] = useState<string | null>(null);
  const [dropped, setDropped] = useState<FullRecord[]>([]);
  const statements = data?.statements.filter(({ record }) => !gone.has(record.id)) ?? [];
  const current = Math.min(place, statements.length - 1);
  const bringBack = (id: string) => setGone((ids) => new Set([...ids].filter((x) => x !== id)));

  async function judge(key: Key, record: FullRecord) {
    if (key === "r") return setRewording(record.id);
    setGone((ids) => new Set([...ids, record.id]));
    const worked = await report({ k: keep, s: share, d: drop }[key](record));
    if (!worked) bringBack(record.id);
    else if (key === "d") setDropped((earlier) => [...earlier, record]);
    refresh();
  }

  async function undo() {
    const last = dropped.at(-1);
    if (!last || !(await report(undrop(last)))) return;
    setDropped((all) => all.filter((record) => record !== last));
    bringBack(last.id);
    refresh();
  }

  useKeys((event) => {
    const record = statements[current]?.record;
    const step = MOVES[event.key];
    if (step) setPlace(Math.max(current + step, 0));
    else if (!mayWrite() || event.repeat) return;
    else if (event.key === "u") void undo();
    else if (record && event.key in KEYS) void judge(event.key as Key, record);
    else return;
    event.preventDefault();
  });

  const waiting = data ? data.total - (data.statements.length - statements.length) : 0;
  return (
    <Sheet
      wide
      title="What you have told your agents"
      about="Grove guessed that these will last. One that you keep becomes a rule in every brief."
      tools={<ProjectChoice />}
    >
      <Failed error={error} />
      <div class="halves told">
        <section aria-label="Noted">
          <h3>{counted(waiting, "statement")} to go through</h3>
          {mayWrite() && (
            <p class="soft small keys">
              <kbd>K</kbd> keep <kbd>R</kbd> reword <kbd>S</kbd> keep for all projects <kbd>D</kbd>{" "}
              drop <kbd>U</kbd> undo a drop <kbd>↑</kbd> <kbd>↓</kbd> move
            </p>
          )}
          {dropped.length > 0 && (
            <button class="plain" onClick={undo}>
              Undo the last drop
            </button>
          )}
          <ul class="card rows">
            {statements.map((statement, index) => (
              <Row
                key={statement.record.id}
                statement={statement}
                isCurrent={index === current}
                isRewording={rewording === statement.record.id}
                choose={() => setPlace(index)}
                judge={(key) => judge(key, statement.record)}
                close={() => setRewording(null)}
              />
            ))}
          </ul>
        </section>
        <Kept />
      </div>
    </Sheet>
  );
}

interface RowProps {
  statement: Statement;
  isCurrent: boolean;
  isRewording: boolean;
  choose: () => void;
  judge: (key: Key) => void;
  close: () => void;
}

function Row({ statement, isCurrent, isRewording, choose, judge, close }: RowProps) {
  const { record, times, sources } = statement;
  const element = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isCurrent) element.current!.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);
  return (
    <li ref={element} aria-current={isCurrent} onClick={choose} onFocusIn={choose}>
      <p class="words" dir="auto">
        {record.title}
      </p>
      <p class="soft small sources">
        {!view.value.project && <span>{record.project}</span>}
        <span>{times > 1 ? `Said in ${times} conversations` : "Said once"}</span>
        {sources.map(({ id, at, text }) => (
          <TurnLink turn={id} quote={text}>
            {dayText(dayOf(at))}
          </TurnLink>
        ))}
      </p>
      {isRewording ? (
        <Form verb="Keep" send={({ title }) => keep(record, title)} close={close}>
          <label>
            In better words
            <input name="title" defaultValue={record.title} required autocomplete="off" />
          </label>
        </Form>
      ) : (
        mayWrite() && (
          <div class="buttons">
            {Object.entries(KEYS).map(([key, verb]) => (
              <button aria-keyshortcuts={key} onClick={() => judge(key as Key)}>
                {verb}
              </button>
            ))}
          </div>
        )
      )}
    </li>
  );
}

/** Keys that are typed into a field, or with a modifier, are not commands. */
function useKeys(handle: (event: KeyboardEvent) => void): void {
  const latest = useRef(handle);
  latest.current = handle;
  useEffect(() => {
    function listen(event: KeyboardEvent) {
      const isTyping = (event.target as Element).closest("form, select");
      if (!isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) latest.current(event);
    }
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, []);
}
