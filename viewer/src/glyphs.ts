// Each type has a shape of its own, so that colour is never the only sign. Paths span -10 to 10.

export const HUES = [
  "green",
  "blue",
  "teal",
  "amber",
  "red",
  "violet",
  "rose",
  "brown",
  "slate",
] as const;

export interface Glyph {
  path: string;
  hue: (typeof HUES)[number];
  size: number;
}

const DISC = "M-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0Z";

const GLYPHS = new Map<string, Glyph>(
  Object.entries({
    project: { path: "M0-10 8.7-5V5L0 10-8.7 5V-5Z", hue: "green", size: 1.7 },
    organization: { path: "M0-10 9-3V8.5H-9V-3Z", hue: "brown", size: 1.5 },
    person: {
      path: "M-4-5a4 4 0 1 0 8 0a4 4 0 1 0-8 0ZM-8 9c0-11 16-11 16 0Z",
      hue: "brown",
      size: 1.1,
    },
    system: { path: "M-5-7H5Q7-7 7-5V5Q7 7 5 7H-5Q-7 7-7 5V-5Q-7-7-5-7Z", hue: "blue", size: 1.05 },
    goal: {
      path: "M0-10 3-3.6 10-2.7 4.9 2.1 6.2 9 0 5.6-6.2 9-4.9 2.1-10-2.7-3-3.6Z",
      hue: "amber",
      size: 1.2,
    },
    task: { path: "M-6-8 9 0-6 8Z", hue: "teal", size: 0.95 },
    blocker: {
      path: "M-4.5-9 0-4.5 4.5-9 9-4.5 4.5 0 9 4.5 4.5 9 0 4.5-4.5 9-9 4.5-4.5 0-9-4.5Z",
      hue: "red",
      size: 1,
    },
    document: { path: "M-6.5-9H1.5L6.5-4V9H-6.5Z", hue: "slate", size: 0.95 },
    convention: {
      path: "M0-9 7.5-6.5V0Q7.5 6.5 0 10Q-7.5 6.5-7.5 0V-6.5Z",
      hue: "green",
      size: 0.95,
    },
    question: { path: "M-9-6.5H9L0 9Z", hue: "rose", size: 0.95 },
    decision: { path: "M0-10 9 0 0 10-9 0Z", hue: "violet", size: 1 },
    event: { path: DISC, hue: "slate", size: 0.62 },
    observation: { path: "M-10 0Q0-13 10 0Q0 13-10 0Z", hue: "amber", size: 0.72 },
    pattern: {
      path: "M0-10Q1.5-1.5 10 0Q1.5 1.5 0 10Q-1.5 1.5-10 0Q-1.5-1.5 0-10Z",
      hue: "rose",
      size: 1.2,
    },
  } satisfies Record<string, Glyph>),
);

const CUSTOM = [
  "M0-9 9 7H-9Z",
  "M-4-7H10L4 7H-10Z",
  "M-9 5a9 11 0 0 1 18 0Z",
  "M-8-8H8L3 0 8 8H-8L-3 0Z",
];

/** A type from the settings gets a spare shape and a hue, both by its name. */
export function glyphOf(type: string): Glyph {
  const known = GLYPHS.get(type);
  if (known) return known;
  const code = [...type].reduce((sum, char) => (sum * 31 + char.charCodeAt(0)) % 9973, 0);
  return { path: CUSTOM[code % CUSTOM.length]!, hue: HUES[code % HUES.length]!, size: 0.95 };
}
