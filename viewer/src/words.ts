import type { Basis, Fields } from "./api/types";

export const BASES: Record<Basis, string> = {
  stated: "A person said it",
  observed: "A tool or document showed it",
  inferred: "An agent concluded it",
  derived: "Grove derived it from other records",
};

/** The attributes in which extraction keeps its own books. */
export const OF_NOTING = ["last_said", "lasting"];

export function number(count: number): string {
  return count.toLocaleString("en-US");
}

export function counted(count: number, noun: string): string {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function spaced(name: string): string {
  return name.replaceAll("_", " ");
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function valueText(value: unknown): string {
  if (value === null || value === undefined || value === "") return "none";
  if (Array.isArray(value)) return value.map(valueText).join(", ");
  if (typeof value !== "object") return String(value);
  const entries = Object.entries(value).filter(([, item]) => item !== null);
  return entries.map(([name, item]) => `${name}: ${valueText(item)}`).join("; ");
}

/** Each attribute as a field of its own. */
export function flat({ attributes, ...fields }: Fields): Fields {
  const own = Object.entries(attributes ?? {}).map(([name, value]) => [`attribute ${name}`, value]);
  return { ...fields, ...Object.fromEntries(own) };
}
