import { useState } from "preact/hooks";
import { route } from "../api/client";
import { useLoad } from "../api/load";
import type { InboxItem } from "../api/types";
import { Blank, Failed } from "../parts/notices";
import { Sheet } from "../parts/Sheet";
import { number } from "../words";
import { InboxCard } from "./InboxCard";

const PAGE = 20;
const MOST = 1000; // that the daemon gives at once

export function Inbox() {
  const [limit, setLimit] = useState(PAGE);
  const { data, error } = useLoad<{ items: InboxItem[]; total: number }>(
    route("inbox", null, { limit }),
  );
  const items = data?.items ?? [];
  const others = (data?.total ?? 0) - items.length;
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
      {items.map((item) => (
        <InboxCard key={item.id} item={item} />
      ))}
      {others > 0 && limit < MOST && (
        <button onClick={() => setLimit(limit + PAGE)}>
          Show more of the other {number(others)}
        </button>
      )}
    </Sheet>
  );
}
