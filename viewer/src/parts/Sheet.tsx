import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { projects } from "../state/setting";
import { go, view, type View } from "../state/view";

interface Props {
  title: string;
  about?: ComponentChildren;
  /** Controls that stand beside the title. */
  tools?: ComponentChildren;
  wide?: boolean;
  children: ComponentChildren;
}

/** A page of one column. */
export function Sheet({ title, about, tools, wide, children }: Props) {
  const content = useRef<HTMLDivElement>(null);
  // After a link, the keys that scroll must reach the new page. Typing a search goes on.
  useLayoutEffect(() => {
    if (navigator.userActivation.hasBeenActive && !document.activeElement?.matches("input"))
      content.current!.focus({ preventScroll: true });
  }, []);
  return (
    <main class="sheet">
      <div class={wide ? "column wide" : "column"} id="content" tabIndex={-1} ref={content}>
        <header>
          <div>
            <h2 dir="auto">{title}</h2>
            {about && <p>{about}</p>}
          </div>
          {tools && <div class="tools">{tools}</div>}
        </header>
        {children}
      </div>
    </main>
  );
}

/** `also` undoes whatever belongs to the project that is left. */
export function ProjectChoice({ also = {} }: { also?: Partial<View> }) {
  return (
    <Choice
      name="Project"
      all="All projects"
      chosen={view.value.project}
      options={projects.value.map(({ slug }) => slug)}
      choose={(project) => go({ ...also, project })}
    />
  );
}

export function Choice(props: {
  name: string;
  all: string;
  chosen: string | null;
  options: (string | null)[];
  choose: (value: string | null) => void;
}) {
  const options = new Set([...props.options, props.chosen].filter((each) => each !== null));
  // A choice made by mouse hands the keys back to the page.
  const byMouse = useRef(false);
  return (
    <select
      onPointerDown={() => (byMouse.current = true)}
      onKeyDown={() => (byMouse.current = false)}
      aria-label={props.name}
      value={props.chosen ?? ""}
      onChange={({ currentTarget }) => {
        props.choose(currentTarget.value || null);
        if (byMouse.current) currentTarget.blur();
      }}
    >
      <option value="">{props.all}</option>
      {[...options].sort().map((option) => (
        <option value={option}>{option}</option>
      ))}
    </select>
  );
}
