import { useEffect, useRef, useState } from "preact/hooks";
import { go, NOWHERE, view } from "../state/view";

const PAUSE = 250;

/** Searches after a pause in typing, and at once on Enter. */
export function SearchBox() {
  const { page, q } = view.value;
  const asked = page === "search" ? q : "";
  const [typed, setTyped] = useState(asked);
  const timer = useRef<number>(undefined);
  useEffect(() => {
    if (timer.current === undefined) setTyped(asked);
  }, [asked]);

  function search(words: string) {
    clearTimeout(timer.current);
    timer.current = undefined;
    const searching = view.peek().page === "search";
    if (searching || words.trim()) go({ ...NOWHERE, page: "search", q: words }, searching);
  }

  return (
    <form
      class="search"
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        search(typed);
      }}
    >
      <input
        type="search"
        placeholder="Search, or ask a question"
        aria-label="Search"
        maxLength={500}
        value={typed}
        onInput={({ currentTarget: { value } }) => {
          setTyped(value);
          clearTimeout(timer.current);
          timer.current = setTimeout(search, PAUSE, value);
        }}
      />
    </form>
  );
}
