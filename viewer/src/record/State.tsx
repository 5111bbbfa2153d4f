import type { FullRecord, Standing } from "../api/types";
import { Go, IdLink } from "../parts/links";
import { shownStatus, Tag } from "../parts/notices";
import { timeText } from "../time";
import { BASES, capital, OF_NOTING, spaced, valueText } from "../words";

const STANDINGS: Record<Standing, string> = {
  current: "May be relied on",
  proposed: "Only proposed, so not to be relied on yet",
  disputed: "Sources disagree",
  superseded: "Replaced by another record",
  retracted: "Withdrawn as never having been true",
};
const WARNINGS: Record<string, string> = {
  source_retracted: "Something that this rests on has been retracted.",
  source_corrected: "Something that this rests on has been corrected since.",
  contradicted: "Another record says the opposite.",
  verification_due: "It is due to be checked again.",
  check_failed: "Its last check failed.",
};

function reliance({ standing, flags }: FullRecord): string {
  if (standing !== "current") return STANDINGS[standing];
  if (flags.some((flag) => flag in WARNINGS)) return "Check it before relying on it";
  if (flags.includes("noted")) return "You said it. That it is meant to last is a guess";
  return flags.includes("ended") ? "It has ended" : STANDINGS.current;
}

export function State({ record }: { record: FullRecord }) {
  const { title, body, standing, basis, flags, verify, reason, replaced_by, aliases, valid_to } =
    record;
  const status = shownStatus(record);
  const waits = flags.includes("has_proposal") || standing === "disputed";
  const checks =
    verify &&
    [
      verify.locator,
      verify.checked_at && `checked ${timeText(verify.checked_at)}`,
      verify.due && `due ${timeText(verify.due)}`,
      verify.finding,
    ]
      .filter(Boolean)
      .join(" · ");
  const row = (name: string, text: string | null) =>
    text && (
      <>
        <dt>{name}</dt>
        <dd dir="auto">{text}</dd>
      </>
    );
  return (
    <>
      <h2 dir="auto">{title}</h2>
      {body && (
        <p class="body" dir="auto">
          {body}
        </p>
      )}
      {flags.map((flag) => WARNINGS[flag] && <p class="notice warn">{WARNINGS[flag]}</p>)}
      {waits && (
        <p class="notice warn">
          A claim about this <Go to={{ page: "inbox" }}>waits in the inbox</Go>.
        </p>
      )}
      <dl>
        <dt>{status ? "Status" : "Dated"}</dt>
        <dd>
          {status && (
            <>
              <Tag word={status} /> since{" "}
            </>
          )}
          {timeText(status === "ended" && valid_to ? valid_to : record.state_from)}
          {record.state_to && ` until ${timeText(record.state_to)}`}
        </dd>
        <dt>Standing</dt>
        <dd>
          <Tag word={standing} /> {reliance(record)}
        </dd>
        <dt>Basis</dt>
        <dd>
          <Tag word={basis} />{" "}
          {flags.includes("noted") ? "Grove picked it out of your words" : BASES[basis]}
        </dd>
        {replaced_by && (
          <>
            <dt>Replaced by</dt>
            <dd>
              <IdLink id={replaced_by} />
            </dd>
          </>
        )}
        {row("Reason", reason)}
        {row(flags.includes("ended") ? "Ended" : "Ends", valid_to && timeText(valid_to))}
        {row("Also called", aliases.join(", "))}
        {row("Verification", checks)}
        {Object.entries(record.attributes)
          .filter(([name]) => !OF_NOTING.includes(name))
          .map(([name, value]) => row(capital(spaced(name)), valueText(value)))}
      </dl>
    </>
  );
}
