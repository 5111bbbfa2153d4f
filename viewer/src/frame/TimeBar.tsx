import { useRef } from "preact/hooks";
import type { Calendar, Day } from "../api/types";
import { go, NOW, view } from "../state/view";
import { addDays, daysBetween, dayText, isDay } from "../time";

const MOST_BARS = 90;
const LONGEST_GAP = 90; // days

export function TimeBar({ calendar: { today, began, learned } }: { calendar: Calendar }) {
  const { valid_at, known_at } = view.value;
  const firstLearned = Object.keys(learned)[0] ?? today;
  const first = addDays([startOfWork(began, firstLearned), addDays(today, -6)].sort()[0]!, -1);
  const travelling = Boolean(valid_at || known_at);
  const range = { first, today };
  return (
    <section class={travelling ? "time travelling" : "time"} aria-label="Time travel">
      <p aria-live="polite">
        <Sentence valid={valid_at} known={known_at} />
        {travelling ? (
          <button onClick={() => go(NOW)}>Back to now</button>
        ) : (
          <span class="hint">Drag a slider to look back.</span>
        )}
      </p>
      <Control
        name="True at"
        question="How did things stand?"
        day={valid_at ?? known_at ?? today}
        counts={began}
        {...range}
        set={(day, replace) => go({ valid_at: day === today && !known_at ? null : day }, replace)}
      />
      <Control
        name="Known at"
        question="What had Grove heard?"
        day={known_at ?? today}
        counts={learned}
        {...range}
        set={(day, replace) => go({ known_at: day < today ? day : null }, replace)}
      />
    </section>
  );
}

/** Old logs may be read long after. But one ancient date must not squeeze the rest of the slider. */
function startOfWork(began: Record<Day, number>, firstLearned: Day): Day {
  let earlier = Object.values(began).reduce((sum, count) => sum + count, 0);
  const half = earlier / 2;
  let start = firstLearned;
  for (const [day, count] of Object.entries(began).reverse()) {
    if (day < start && (earlier > half || daysBetween(day, start) <= LONGEST_GAP)) start = day;
    earlier -= count;
  }
  return start;
}

function Sentence({ valid, known }: { valid: Day | null; known: Day | null }) {
  if (known && (valid ?? known) === known)
    return (
      <span>
        What Grove believed on <b>{dayText(known)}</b>, without hindsight.
      </span>
    );
  if (known && valid)
    return (
      <span>
        How things stood on <b>{dayText(valid)}</b>, as far as Grove knew on <b>{dayText(known)}</b>
        .
      </span>
    );
  if (valid)
    return (
      <span>
        How things stood on <b>{dayText(valid)}</b>, with everything Grove knows <b>now</b>.
      </span>
    );
  return (
    <span>
      How things stand <b>now</b>, with everything Grove knows.
    </span>
  );
}

interface ControlProps {
  name: string;
  question: string;
  day: Day;
  first: Day;
  today: Day;
  counts: Record<Day, number>;
  set: (day: Day, replace: boolean) => void;
}

function Control({ name, question, day, first, today, counts, set }: ControlProps) {
  const span = daysBetween(first, today);
  const at = daysBetween(first, day);
  // One drag, or one date typed part by part, is one step for Back to undo.
  const underWay = useRef(false);
  const step = (to: Day) => {
    set(to, underWay.current);
    underWay.current = true;
  };
  const end = () => void (underWay.current = false);
  return (
    <div class="control">
      <span class="name">
        <b>{name}</b> <small>{question}</small>
      </span>
      <div class="track">
        <Bars counts={counts} first={first} span={span} at={at} />
        <input
          type="range"
          min={0}
          max={span}
          value={at}
          aria-label={`${name}, by days`}
          aria-valuetext={dayText(day)}
          onInput={(event) => step(addDays(first, event.currentTarget.valueAsNumber))}
          onPointerDown={end}
          onBlur={end}
        />
      </div>
      <input
        type="date"
        aria-label={name}
        value={day}
        onChange={({ currentTarget: { value } }) => isDay(value) && step(value)}
        onBlur={end}
      />
    </div>
  );
}

/** How many records each day brought. */
function Bars({
  counts,
  first,
  span,
  at,
}: {
  counts: Record<Day, number>;
  first: Day;
  span: number;
  at: number;
}) {
  const step = Math.ceil(span / MOST_BARS);
  const bars = new Map<number, number>();
  for (const [day, count] of Object.entries(counts)) {
    const offset = span - Math.floor((span - daysBetween(first, day)) / step) * step;
    if (offset >= 0 && offset <= span) bars.set(offset, (bars.get(offset) ?? 0) + count);
  }
  const most = Math.max(...bars.values());
  return (
    <svg aria-hidden="true">
      {[...bars].map(([offset, count]) => {
        const x = `${(100 * offset) / span}%`;
        return (
          <line
            class={offset <= at ? "past" : ""}
            x1={x}
            x2={x}
            y1="100%"
            y2={`${88 - (88 * count) / most}%`}
          />
        );
      })}
    </svg>
  );
}
