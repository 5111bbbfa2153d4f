import { useRef, useState } from "preact/hooks";
import { report } from "../api/act";
import { refresh } from "../api/load";
import type { Noted, Statement } from "../api/work";
import type { Verdict } from "./verdicts";

const PAUSE = 400;

interface Step {
  id: string;
  verdict: Promise<Verdict>;
  isUndoing?: boolean;
}

/** A sitting with the noted statements: which are left, which is in hand, and what can be undone. */
export function useReview(noted: Noted | undefined) {
  // A statement leaves at the key press, so that the next key meets the next one.
  const [steps, setSteps] = useState<Step[]>([]);
  // By id, since the list may change under the reader.
  const chosen = useRef<string>(undefined);
  const [, redraw] = useState({});
  const timer = useRef<number>(undefined);

  const gone = new Set(steps.map((step) => step.id));
  const all = noted?.statements ?? [];
  const statements = all.filter(({ record }) => !gone.has(record.id));
  const current = statements.find(({ record }) => record.id === chosen.current) ?? statements[0];
  chosen.current ??= current?.record.id;
  const size = (some: Statement[]) => some.reduce((sum, each) => sum + 1 + each.twins.length, 0);

  function choose(id: string | undefined) {
    chosen.current = id;
    redraw({});
  }

  function move(step: number) {
    const next = current && statements[statements.indexOf(current) + step];
    if (next) choose(next.record.id);
  }

  /** Reading the page again after every key would slow the next write. */
  function refreshSoon() {
    clearTimeout(timer.current);
    timer.current = setTimeout(refresh, PAUSE);
  }

  const forget = (step: Step) => setSteps((now) => now.filter((other) => other !== step));

  /** Gives the words for the toast. If the verdict fails, the statement comes back. */
  async function settle(statement: Statement, verdict: Promise<Verdict>): Promise<string> {
    const step: Step = { id: statement.record.id, verdict };
    const place = statements.indexOf(statement);
    choose((statements[place + 1] ?? statements[place - 1])?.record.id);
    setSteps((now) => [...now, step]);
    verdict.catch(() => forget(step));
    return (await verdict.finally(refreshSoon)).words;
  }

  async function undo() {
    const last = steps.findLast((step) => !step.isUndoing);
    if (!last) return;
    last.isUndoing = true;
    const worked = await report(last.verdict.then((verdict) => verdict.undo()));
    last.isUndoing = false;
    if (!worked) return;
    forget(last);
    choose(last.id);
    refresh();
  }

  const left = noted ? noted.total - size(all) + size(statements) : null;
  return { statements, current, left, canUndo: steps.length > 0, choose, move, settle, undo };
}
