import type { ComponentChildren } from "preact";
import type { Summary } from "../api/types";
import { address, focusing, go, type View } from "../state/view";
import { Mark } from "./Mark";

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

export function IdLink({ id }: { id: string }) {
  return id.startsWith("link:") ? (
    <code>{id}</code>
  ) : (
    <Go to={focusing(id)} class="id-link">
      {id}
    </Go>
  );
}
