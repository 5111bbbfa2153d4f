import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { news } from "../api/act";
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

export function StateTags({ record: { status, standing } }: { record: Summary }) {
  return (
    <span class="tags">
      {status && <Tag word={status} />}
      {standing !== "current" && standing !== status && <Tag word={standing} />}
    </span>
  );
}

export function Toast() {
  const shown = news.value;
  useEffect(() => {
    const timer = setTimeout(() => (news.value = null), 6000);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div class="toast" role="status">
      {shown && <p>{shown.text}</p>}
    </div>
  );
}
