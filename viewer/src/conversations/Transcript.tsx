import { useEffect, useRef, useState } from "preact/hooks";
import { call, route } from "../api/client";
import { useLoad } from "../api/load";
import type { Turn } from "../api/types";
import type { Transcript as Stretch } from "../api/work";
import { FileLink } from "../parts/links";
import { Failed, Tag, Trouble } from "../parts/notices";
import { findQuote } from "../parts/Quote";
import { view } from "../state/view";
import { timeText } from "../time";
import { counted } from "../words";

const NARRATION = 300; // characters
const FOLDED_BEYOND = 900;
const FILES_NAMED = 3;

/** `id` is a conversation's, to read from its start, or a turn's, to open at that turn. */
export function Transcript({ id }: { id: string }) {
  const { data, error } = useLoad<Stretch>(route("transcripts", id));
  const [more, setMore] = useState<{ before?: Stretch; after?: Stretch; error?: string }>({});
  // Once the end is on show, a conversation that goes on is followed.
  useEffect(() => {
    if (more.after && !more.after.has_later) void extend("after");
  }, [data]);
  const loaded = [more.before, data, more.after].flatMap((stretch) => stretch?.turns ?? []);
  const turns = [...new Map(loaded.map((turn) => [turn.id, turn])).values()];

  async function extend(side: "before" | "after") {
    const seq = turns.at(side === "before" ? 0 : -1)!.seq;
    try {
      const next = await call<Stretch>(route("transcripts", id, { [side]: seq }));
      setMore((now) => {
        const held = now[side]?.turns ?? [];
        const joined = side === "before" ? [...next.turns, ...held] : [...held, ...next.turns];
        return { ...now, error: undefined, [side]: { ...next, turns: joined } };
      });
    } catch (trouble) {
      setMore((now) => ({ ...now, error: (trouble as Error).message }));
    }
  }

  if (!data) return <Failed error={error} />;
  const parts = runs(turns);
  return (
    <section class="transcript" aria-label="Transcript">
      <Failed error={error} />
      {(more.before ?? data).has_earlier && (
        <button onClick={() => extend("before")}>Show earlier turns</button>
      )}
      {parts.map(({ isWork, turns }) =>
        isWork ? (
          <Work key={turns[0]!.id} turns={turns} isAll={parts.length === 1} />
        ) : (
          <Said key={turns[0]!.id} turn={turns[0]!} />
        ),
      )}
      <Trouble error={more.error} />
      {(more.after ?? data).has_later && (
        <button onClick={() => extend("after")}>Show later turns</button>
      )}
    </section>
  );
}

/** Tool calls, and the agent's remarks between them, fold into one run of work. */
function runs(turns: Turn[]): { isWork: boolean; turns: Turn[] }[] {
  const found: ReturnType<typeof runs> = [];
  const isTool = (turn?: Turn) => turn?.role === "tool" && !turn.source.locator;
  for (const [place, turn] of turns.entries()) {
    if (turn.detail?.kind === "title") continue;
    const isRemark = turn.role === "agent" && turn.text.length <= NARRATION;
    const isWork = isTool(turn) || (isRemark && isTool(turns[place + 1]));
    if (isWork && found.at(-1)?.isWork) found.at(-1)!.turns.push(turn);
    else found.push({ isWork, turns: [turn] });
  }
  return found;
}

function Work({ turns, isAll }: { turns: Turn[]; isAll: boolean }) {
  const [open, setOpen] = useState(isAll || turns.some((turn) => turn.id === view.value.turn));
  const tools = turns.filter((turn) => turn.role === "tool");
  const given = tools.filter((turn) => ["pasted", "relayed"].includes(turn.detail?.kind ?? ""));
  const files = [...new Set(tools.flatMap((turn) => turn.detail?.files ?? []))];
  const names = files.slice(0, FILES_NAMED).map((path) => path.split("/").pop());
  const failed = tools.filter((turn) => turn.detail?.failed).length;
  const facts = [
    tools.length > given.length && counted(tools.length - given.length, "tool call"),
    given.length && counted(given.length, "pasted or relayed text"),
    files.length && `changed ${names.join(", ")}${files.length > names.length ? " and more" : ""}`,
    failed && `${failed} failed`,
  ];
  return (
    <details class="work" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{facts.filter(Boolean).join(" · ")}</summary>
      {open && turns.map((turn) => <Said key={turn.id} turn={turn} />)}
    </details>
  );
}

function Said({ turn }: { turn: Turn }) {
  const { turn: wanted, quote } = view.value;
  const isWanted = turn.id === wanted;
  const [whole, setWhole] = useState(isWanted);
  const element = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!isWanted) return;
    element.current!.focus({ preventScroll: true });
    const mark = element.current!.querySelector("mark");
    (mark ?? element.current!).scrollIntoView({ block: mark ? "center" : "start" });
  }, [isWanted]);

  const { kind, question, files, failed, approved } = turn.detail ?? {};
  const text = whole ? turn.text : turn.text.slice(0, FOLDED_BEYOND);
  const [start, end] = (isWanted && quote && findQuote(text, quote)) || [0, 0];
  return (
    <article class={`said ${turn.role} ${isWanted ? "wanted" : ""}`} ref={element} tabIndex={-1}>
      <header>
        <bdi>{turn.source.locator ?? turn.speaker}</bdi> {kind && <Tag word={kind} />}
        {approved && <Tag word="approved" />} {failed && <Tag word="failed" />}
        <time>{timeText(turn.at)}</time>
      </header>
      {question && (
        <p class="soft" dir="auto">
          {question}
        </p>
      )}
      <p class="prose" dir="auto">
        {text.slice(0, start)}
        {end > start && <mark>{text.slice(start, end)}</mark>}
        {text.slice(end)}
        {text.length < turn.text.length && "…"}
      </p>
      {text.length < turn.text.length && (
        <button class="plain" onClick={() => setWhole(true)}>
          Whole turn
        </button>
      )}
      {files?.map((path) => (
        <FileLink path={path} project={turn.project} />
      ))}
    </article>
  );
}
