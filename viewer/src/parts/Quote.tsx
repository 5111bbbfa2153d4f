import { useState } from "preact/hooks";
import { route } from "../api/client";
import { useLoad } from "../api/load";
import type { Evidence, Turn } from "../api/types";
import { TurnLink } from "./links";
import { timeText } from "../time";

const IGNORED = /[\s'"`‘’‚‛“”„‟«»‹›「」『』]/;
const MARGIN = 220;

/** A quote. If Grove found it in a turn, it can be read inside the conversation. */
export function Quote({ evidence, unfolded = false }: { evidence: Evidence; unfolded?: boolean }) {
  const { quote, source, locator, checked } = evidence;
  const [around, setAround] = useState(unfolded ? 1 : 0);
  const url = checked && locator && around ? route("turns", locator, { around }) : null;
  const { data, error } = useLoad<{ turns: Turn[] }>(url);
  const quoted = data?.turns.find((turn) => turn.id === locator);
  return (
    <figure class="quote">
      {data ? (
        <ol class="turns">
          {data.turns.map((turn) => (
            <Spoken key={turn.id} turn={turn} quote={turn === quoted ? quote : null} />
          ))}
        </ol>
      ) : (
        quote && <blockquote dir="auto">{quote}</blockquote>
      )}
      <figcaption>
        <span>
          {quoted ? (
            <bdi title={quoted.source.path}>
              {quoted.source.path.split(/[/\\]/).pop()}:{quoted.source.line}
            </bdi>
          ) : (
            <bdi>
              {[source, !checked && locator].filter(Boolean).join(" · ") || "No source given"}
            </bdi>
          )}
          {quote && (checked ? " · quote found" : " · quote not checked")}
          {error && !data && " · its conversation could not be read"}
        </span>
        {checked && locator && !error && (
          <TurnLink turn={locator} quote={quote}>
            Open the conversation
          </TurnLink>
        )}
        {checked && !error && around < 25 && (
          <button class="plain" onClick={() => setAround(around * 2 + 1)}>
            {around ? "More context" : "Show in context"}
          </button>
        )}
      </figcaption>
    </figure>
  );
}

function Spoken({ turn, quote }: { turn: Turn; quote: string | null }) {
  const [whole, setWhole] = useState(false);
  const [start, end] = (quote && findQuote(turn.text, quote)) || [0, 0];
  const from = whole ? 0 : Math.max(0, start - MARGIN);
  const to = whole ? turn.text.length : end + MARGIN;
  return (
    <li class={quote ? "quoted" : ""}>
      <header>
        <bdi>{turn.speaker || turn.role}</bdi> <time>{timeText(turn.at)}</time>
      </header>
      <p dir="auto">
        {from > 0 && "…"}
        {turn.text.slice(from, start)}
        {end > start && <mark>{turn.text.slice(start, end)}</mark>}
        {turn.text.slice(end, to)}
        {to < turn.text.length && "…"}
        {(from > 0 || to < turn.text.length) && (
          <>
            {" "}
            <button class="plain" onClick={() => setWhole(true)}>
              Whole turn
            </button>
          </>
        )}
      </p>
    </li>
  );
}

/** As the daemon matches a quote: white space and quotation marks do not count. */
export function findQuote(text: string, quote: string): [number, number] | null {
  const places = text.split("").flatMap((char, index) => (IGNORED.test(char) ? [] : index));
  const wanted = quote.split(IGNORED).join("");
  const at = wanted
    ? places
        .map((index) => text[index])
        .join("")
        .indexOf(wanted)
    : -1;
  return at < 0 ? null : [places[at]!, places[at + wanted.length - 1]! + 1];
}
