import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "./client";

const version = signal(0);

/** Reads again everything that is on show. */
export function refresh(): void {
  version.value++;
}

export interface Loaded<T, Tag> {
  data?: T;
  error?: string;
  /** What was passed when `data` was asked for. */
  tag?: Tag;
  /** The last answer stays on show meanwhile, so that nothing flickers. */
  loading: boolean;
}

/** One request at a time: a dragged slider skips the positions that it has already left. */
export function useLoad<T, Tag = undefined>(url: string | null, tag?: Tag): Loaded<T, Tag> {
  const key = url && `${version.value} ${url}`;
  const [state, setState] = useState<{ key?: string; data?: T; error?: string; tag?: Tag }>({});
  const busy = useRef(false);
  useEffect(() => {
    if (!url || !key || busy.current || state.key === key) return;
    busy.current = true;
    const settle = (result: typeof state) => {
      busy.current = false;
      setState({ key, ...result });
    };
    call<T>(url).then(
      (data) => settle({ data, tag }),
      (error: Error) => settle({ error: error.message }),
    );
  }, [key, state]);
  return url ? { ...state, loading: state.key !== key } : { loading: false };
}
