// Days and times, in the daemon's zone: that is where it counts "today" and reads a bare day.
import type { Day, Instant } from "./api/types";

const DAY = 86_400_000;
const CALENDAR = new Intl.DateTimeFormat("en-US", {
  timeZone: "UTC",
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
});
let clock = clockIn(undefined);

function clockIn(timeZone: string | undefined): Intl.DateTimeFormat {
  const digits = "2-digit";
  return new Intl.DateTimeFormat("en-US", {
    timeZone,
    year: "numeric",
    month: digits,
    day: digits,
    hour: digits,
    minute: digits,
    hourCycle: "h23",
  });
}

export function setZone(zone: string): void {
  try {
    clock = clockIn(zone);
  } catch {
    // The daemon's system zone has no name that a browser knows; the browser's own is the best guess.
  }
}

function parts(format: Intl.DateTimeFormat, moment: string): Record<string, string> {
  return Object.fromEntries(
    format.formatToParts(new Date(moment)).map((part) => [part.type, part.value]),
  );
}

export function isDay(text: string): boolean {
  const valid = /^[1-8]\d{3}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));
  return valid && addDays(text, 0) === text;
}

export function dayOf(moment: Instant): Day {
  const { year, month, day } = parts(clock, moment);
  return `${year}-${month}-${day}`;
}

export function addDays(day: Day, count: number): Day {
  return new Date(Date.parse(day) + count * DAY).toISOString().slice(0, 10);
}

export function daysBetween(first: Day, last: Day): number {
  return Math.round((Date.parse(last) - Date.parse(first)) / DAY);
}

/** Such as "Thu 24 Sep", with the year if it is not this one. */
export function dayText(date: Day): string {
  const { weekday, day, month, year } = parts(CALENDAR, date);
  return `${weekday} ${day} ${month}${Number(year) === new Date().getFullYear() ? "" : ` ${year}`}`;
}

export function clockText(moment: Instant): string {
  const { hour, minute } = parts(clock, moment);
  return `${hour}:${minute}`;
}

export function timeText(moment: Instant): string {
  return `${dayText(dayOf(moment))}, ${clockText(moment)}`;
}
