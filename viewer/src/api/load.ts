import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "./client";

const version = signal(0);
/** How many reads are under way. */
export const reading = signal(0);

/** Reads again everything that is on show. */
export function refresh(): void {
  version.value++;
}

export interface Loaded<T, Tag = undefined> {
  /** The last answer. It stays while the next is awaited, and if the next fails. */
  data?: T;
  error?: string;
  /** The error is that there is no such thing. */
  missing?: boolean;
  /** What was passed when `data` was asked for. */
  tag?: Tag;
  loading: boolean;
}

/** One request at a time: a dragged slider skips the positions that it has already left. */
export function useLoad<T, Tag = undefined>(
  url: string | null,
  { tag, body }: { tag?: Tag; body?: object } = {},
): Loaded<T, Tag> {
  const key = url && `${version.value} ${url} ${JSON.stringify(body)}`;
  const [state, setState] = useState<Omit<Loaded<T, Tag>, "loading"> & { key?: string }>({});
  const busy = useRef(false);
  useEffect(() => {
    if (!url || !key || busy.current || state.key === key) return;
    busy.current = true;
    reading.value++;
    const settle = (result: typeof state) => {
      busy.current = false;
      setState({ ...result, key });
      reading.value--;
    };
    call<T>(url, body).then(
      (data) => settle({ data, tag }),
      (error: Error) => settle({ ...state, error: error.message, missing: error.cause === 404 }),
    );
  }, [key, state]);
  return url ? { ...state, loading: state.key !== key } : { loading: false };
}
