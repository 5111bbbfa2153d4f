import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../api/act";
import { schema } from "../state/setting";
import { spaced } from "../words";
import { Trouble } from "./notices";

export type Entries = Record<string, string>;

interface Props {
  verb: string;
  danger?: boolean;
  /** Gets the fields that differ from how they began, and gives the words for the toast. */
  send: (changed: Entries) => Promise<string>;
  close: () => void;
  children: ComponentChildren;
}

export function Form({ verb, danger, send, close, children }: Props) {
  const form = useRef<HTMLFormElement>(null);
  const before = useRef<Entries>({});
  const { act, busy, error } = useAction();
  const entries = () => Object.fromEntries(new FormData(form.current!)) as Entries;
  useLayoutEffect(() => {
    before.current = entries();
    form.current!.querySelector<HTMLElement>("input, textarea")?.focus();
  }, []);

  const edits = () =>
    Object.entries(entries()).filter(([name, value]) => value !== before.current[name]);
  const isEdited = () => edits().length > 0;

  function submit(event: Event) {
    event.preventDefault();
    const changed = edits();
    void act(async () => {
      if (entries().title?.trim() === "") throw new Error("The title must not be blank.");
      const done = await send(Object.fromEntries(changed));
      close();
      return done;
    });
  }

  return (
    <form
      ref={form}
      onSubmit={submit}
      onKeyDown={({ key }) => key === "Escape" && !isEdited() && close()}
    >
      {children}
      <Trouble error={error} />
      <div class="buttons">
        <button class={danger ? "danger" : "primary"} disabled={busy}>
          {verb}
        </button>
        <button type="button" onClick={close}>
          Cancel
        </button>
      </div>
    </form>
  );
}

export function Reason({ required = false }: { required?: boolean }) {
  return (
    <label>
      {required ? "Reason" : "Reason (optional)"}
      <input name="reason" required={required} autocomplete="off" />
    </label>
  );
}

export function TrueFrom() {
  return (
    <label>
      True from (optional)
      <input name="valid_from" type="date" />
    </label>
  );
}

export function RecordFields(props: {
  type: string;
  title: string;
  body: string;
  status: string | null;
}) {
  const { type, title, body } = props;
  const [status, setStatus] = useState(props.status ?? "");
  const statuses = schema.value.types[type]?.statuses ?? [];
  return (
    <>
      <label>
        Title
        <input name="title" defaultValue={title} required autocomplete="off" />
      </label>
      <label>
        Body
        <textarea name="body" defaultValue={body} rows={3} />
      </label>
      <div class="pair">
        {statuses.length > 0 && (
          <label>
            Status
            <select
              name="status"
              value={status}
              onChange={(event) => setStatus(event.currentTarget.value)}
            >
              {statuses.map((name) => (
                <option value={name}>{spaced(name)}</option>
              ))}
            </select>
          </label>
        )}
        <TrueFrom />
      </div>
    </>
  );
}
