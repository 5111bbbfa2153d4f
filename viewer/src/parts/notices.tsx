import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { news } from "../api/act";
import { refresh } from "../api/load";
import type { Summary } from "../api/types";
import { spaced } from "../words";

/** Grove's own messages put commands in backticks. */
export function Message({ text }: { text: string }) {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

export function Trouble({ error }: { error: string | undefined }) {
  return error ? (
    <p class="notice bad" role="alert">
      <Message text={error} />
    </p>
  ) : null;
}

/** A read that failed. What was read before stays on show. */
export function Failed({ error }: { error: string | undefined }) {
  return error ? (
    <p class="notice bad" role="alert">
      <Message text={error} />{" "}
      <button class="plain" onClick={refresh}>
        Try again
      </button>
    </p>
  ) : null;
}

export function Blank({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="blank">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Tag({ word }: { word: string }) {
  return (
    <span class="tag" data-word={word}>
      {spaced(word)}
    </span>
  );
}

export function StateTags({ record }: { record: Summary }) {
  const { standing } = record;
  const status = shownStatus(record);
  return (
    <span class="tags">
      {status && <Tag word={status} />}
      {standing !== "current" && standing !== status && <Tag word={standing} />}
    </span>
  );
}

/** A blocker whose time is up is not open, whatever its last status was. */
export function shownStatus({ status, ended, noted, flags }: Summary): string | null {
  if (ended || flags?.includes("ended")) return "ended";
  return noted || flags?.includes("noted") ? "noted" : status;
}

export function Toast() {
  const shown = news.value;
  useEffect(() => {
    const timer = setTimeout(() => (news.value = null), shown?.bad ? 15_000 : 6000);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div class="toast" role="status">
      {shown && (
        <p class={shown.bad ? "bad" : ""} role={shown.bad ? "alert" : undefined}>
          <Message text={shown.text} />
        </p>
      )}
    </div>
  );
}
