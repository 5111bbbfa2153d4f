import { useState } from "preact/hooks";
import { route } from "../api/client";
import { useLoad } from "../api/load";
import type { InboxItem } from "../api/types";
import { Blank, Failed } from "../parts/notices";
import { Sheet } from "../parts/Sheet";
import { number } from "../words";
import { InboxCard } from "./InboxCard";

const PAGE = 20;

export function Inbox() {
  const { data, error } = useLoad<{ items: InboxItem[] }>(route("inbox"));
  const [limit, setLimit] = useState(PAGE);
  const items = data?.items ?? [];
  if (data && !items.length && !error) {
    return (
      <main>
        <Blank title="Nothing waits for you">
          <p>
            Proposals, disputes and possible duplicates come here when they need a person's word.
          </p>
        </Blank>
      </main>
    );
  }
  return (
    <Sheet title="Inbox" about="These claims wait for a person's word. The oldest is first.">
      <Failed error={error} />
      {items.slice(0, limit).map((item) => (
        <InboxCard key={item.id} item={item} />
      ))}
      {items.length > limit && (
        <button onClick={() => setLimit(limit + PAGE)}>
          Show more of the other {number(items.length - limit)}
        </button>
      )}
    </Sheet>
  );
}
