import type { ComponentChildren } from "preact";
import { route } from "../api/client";
import { useLoad } from "../api/load";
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
  return (
    <main class="sheet">
      <div class={wide ? "column wide" : "column"} id="content" tabIndex={-1}>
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

export function useProjects(): string[] {
  const { data } = useLoad<{ projects: { slug: string }[] }>(route("projects"));
  return data?.projects.map(({ slug }) => slug) ?? [];
}

/** `also` undoes whatever belongs to the project that is left. */
export function ProjectChoice({ also = {} }: { also?: Partial<View> }) {
  return (
    <Choice
      name="Project"
      all="All projects"
      chosen={view.value.project}
      options={useProjects()}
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
  return (
    <select
      aria-label={props.name}
      value={props.chosen ?? ""}
      onChange={(event) => props.choose(event.currentTarget.value || null)}
    >
      <option value="">{props.all}</option>
      {[...options].sort().map((option) => (
        <option value={option}>{option}</option>
      ))}
    </select>
  );
}
