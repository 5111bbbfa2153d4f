// The noted statements, to be gone through with one key each.
import { useEffect, useRef, useState } from "preact/hooks";
import { report } from "../api/act";
import { route } from "../api/client";
import { useLoad } from "../api/load";
import type { Noted, Statement } from "../api/work";
import { Form } from "../parts/Form";
import { TurnLink } from "../parts/links";
import { Failed, Trouble } from "../parts/notices";
import { ProjectChoice, Sheet } from "../parts/Sheet";
import { mayWrite, projectName } from "../state/setting";
import { view } from "../state/view";
import { dayOf, dayText } from "../time";
import { counted } from "../words";
import { Kept } from "./Kept";
import { useReview } from "./review";
import { drop, keep, share } from "./verdicts";

const KEYS = { k: "Keep", r: "Reword", s: "Share", d: "Drop" };
const MOVES: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };
type Key = keyof typeof KEYS;

export function Told() {
  const { data, error } = useLoad<Noted>(route("noted", null, { project: view.value.project }));
  const review = useReview(data);
  const { statements, current, left } = review;
  const [rewording, setRewording] = useState<string | null>(null);
  // The next key's toast would hide a failure, so it stays with its statement.
  const [troubles, setTroubles] = useState<Record<string, string | undefined>>({});

  function judge(key: Key, statement: Statement) {
    const { id } = statement.record;
    const note = (trouble?: string) => setTroubles((now) => ({ ...now, [id]: trouble }));
    note();
    if (key === "r") return setRewording(id);
    const settled = review.settle(statement, { k: keep, s: share, d: drop }[key](statement));
    settled.catch((trouble: Error) => note(trouble.message));
    void report(settled);
  }

  /** The form stays until its words are saved. */
  async function reword(statement: Statement, title?: string): Promise<string> {
    const verdict = keep(statement, title);
    await verdict;
    return review.settle(statement, verdict);
  }

  useKeys((event) => {
    const [key, step] = [event.key.toLowerCase(), MOVES[event.key]];
    if (step) review.move(step);
    else if (!mayWrite() || event.repeat) return;
    else if (key === "u") void review.undo();
    else if (current && key in KEYS) judge(key as Key, current);
    else return;
    event.preventDefault();
  });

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
          {left !== null && <h3>{counted(left, "statement")} to go through</h3>}
          {left === 0 && <p class="soft">What you say that seems to last will appear here.</p>}
          {mayWrite() && (
            <p class="soft small keys">
              <span>
                <kbd>K</kbd> keep <kbd>R</kbd> reword <kbd>S</kbd> keep for all projects{" "}
                <kbd>D</kbd> drop <kbd>U</kbd> undo <kbd>↑</kbd> <kbd>↓</kbd> move
              </span>
              <button class="plain" disabled={!review.canUndo} onClick={review.undo}>
                Undo
              </button>
            </p>
          )}
          <ul class="card rows">
            {statements.map((statement) => (
              <Row
                key={statement.record.id}
                statement={statement}
                isCurrent={statement === current}
                isRewording={rewording === statement.record.id}
                trouble={troubles[statement.record.id]}
                choose={() => review.choose(statement.record.id)}
                judge={(key) => judge(key, statement)}
                reword={(title) => reword(statement, title)}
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
  trouble?: string;
  choose: () => void;
  judge: (key: Key) => void;
  reword: (title?: string) => Promise<string>;
  close: () => void;
}

function Row(props: RowProps) {
  const { statement, isCurrent, isRewording, trouble, choose, judge, reword, close } = props;
  const { record } = statement;
  const element = useRef<HTMLLIElement>(null);
  useEffect(() => {
    // A row that moved under the mouse would lose the click.
    if (isCurrent && !element.current!.matches(":active"))
      element.current!.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);
  return (
    <li ref={element} aria-current={isCurrent} onMouseDown={choose} onFocusIn={choose}>
      <p class="words" dir="auto">
        {record.title}
      </p>
      <Sources statement={statement} />
      <Trouble error={trouble} />
      {isRewording ? (
        <Form verb="Keep" send={({ title }) => reword(title)} close={close}>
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

/** A request recurs in many wordings. Without them, its title would seem to be what was repeated. */
function Sources({ statement: { record, times, sources, twins } }: { statement: Statement }) {
  const isReworded = times > 1 && sources.some(({ text }) => text !== record.title);
  const links = sources.map(({ id, at, text }) => (
    <TurnLink turn={id} quote={text}>
      {dayText(dayOf(at))}
    </TurnLink>
  ));
  return (
    <>
      <p class="soft small sources">
        {!view.value.project && <span>{projectName(record.project)}</span>}
        <span>{times > 1 ? `Said in ${times} conversations` : "Said once"}</span>
        {!isReworded && links}
      </p>
      {isReworded &&
        sources.map(({ text }, place) => (
          <p class="soft small wording">
            {links[place]} <bdi>{text}</bdi>
          </p>
        ))}
      {twins.map(({ title }) => (
        <p class="soft small wording twin">
          Also noted {title === record.title ? "once more" : <bdi>as “{title}”</bdi>}
        </p>
      ))}
    </>
  );
}

/** Keys that are typed into a field, or with a modifier, are not commands. */
function useKeys(handle: (event: KeyboardEvent) => void): void {
  const latest = useRef(handle);
  latest.current = handle;
  useEffect(() => {
    function listen(event: KeyboardEvent) {
      const isTyping = (event.target as Element).closest("form, select");
      const isHidden = document.querySelector(".app[hidden]");
      if (!isTyping && !isHidden && !event.ctrlKey && !event.metaKey && !event.altKey)
        latest.current(event);
    }
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, []);
}
