import type { ComponentChildren } from "preact";
import type { Summary } from "../api/types";
import { projectName } from "../state/setting";
import { address, focusing, go, NOWHERE, type View } from "../state/view";
import { Mark } from "./Mark";

const LONGEST_QUOTE = 300; // it travels in the address

interface Props {
  to: Partial<View>;
  children: ComponentChildren;
  class?: string;
  "aria-current"?: boolean;
}

export function Go({ to, ...rest }: Props) {
  function follow(event: MouseEvent) {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    go(to);
  }
  return <a href={address(to)} onClick={follow} {...rest} />;
}

export function RecordLink({ record }: { record: Summary }) {
  return (
    <Go to={focusing(record.id)} class="record-link">
      <Mark type={record.type} active={record.active} />
      <bdi>{record.title}</bdi>
    </Go>
  );
}

export function ConversationLink({ id, children }: { id: string; children: string }) {
  return (
    <Go to={{ ...NOWHERE, page: "conversations", conversation: id }}>
      <bdi>{children}</bdi>
    </Go>
  );
}

/** Opens a transcript at a turn, with the quote marked. */
export function TurnLink(props: {
  turn: string;
  conversation?: string | null;
  quote?: string | null;
  children: string;
}) {
  const { turn, conversation = null, quote, children } = props;
  const marked = quote?.slice(0, LONGEST_QUOTE) ?? null;
  return (
    <Go to={{ ...NOWHERE, page: "conversations", conversation, turn, quote: marked }}>
      <bdi>{children}</bdi>
    </Go>
  );
}

export function FileLink({ path, project }: { path: string; project: string }) {
  return (
    <Go
      to={{ ...NOWHERE, page: "conversations", file: path, project: projectName(project) }}
      class="id-link"
    >
      {path}
    </Go>
  );
}

export function IdLink({ id }: { id: string }) {
  return id.startsWith("link:") ? (
    <code>{id}</code>
  ) : (
    <Go to={focusing(id)} class="id-link">
      {id}
    </Go>
  );
}
