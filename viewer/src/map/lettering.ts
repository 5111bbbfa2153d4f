// Measures and wraps labels. The fonts and line heights match styles/map.css.

const FAMILY = '"Inter Variable", system-ui, sans-serif';
const STYLES = {
  area: { font: `650 13.5px ${FAMILY}`, line: 22, padding: 18 },
  folded: { font: `650 12px ${FAMILY}`, line: 14, padding: 4 },
  record: { font: `500 11.5px ${FAMILY}`, line: 13, padding: 4 },
  verb: { font: `500 10.5px ${FAMILY}`, line: 16, padding: 12 },
};
const LINE = 21; // characters
const ruler = document.createElement("canvas").getContext("2d")!;
const widths = new Map<string, number>();

export type Kind = keyof typeof STYLES;

export function fontsReady(): Promise<unknown> {
  return document.fonts.load(STYLES.record.font).catch(() => null);
}

export function measure(kind: Kind, lines: string[]): { width: number; height: number } {
  const { font, line, padding } = STYLES[kind];
  const key = `${kind} ${lines.join("\n")}`;
  if (!widths.has(key)) {
    Object.assign(ruler, { font, textRendering: "geometricPrecision" });
    widths.set(key, Math.ceil(Math.max(...lines.map((text) => ruler.measureText(text).width))));
  }
  return { width: widths.get(key)! + padding, height: lines.length * line };
}

export function clip(text: string, limit: number): string {
  const characters = [...text.trim().replace(/\s+/g, " ")];
  return characters.length > limit
    ? `${characters
        .slice(0, limit - 1)
        .join("")
        .trimEnd()}…`
    : characters.join("");
}

/** One line, or two of about the same length. */
export function wrap(title: string): string[] {
  const text = clip(title, 2 * LINE + 6);
  const middle = text.length / 2;
  const spaces = [...text.matchAll(/ /g)].map((match) => match.index);
  const [at] = spaces.sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle));
  if (text.length <= LINE - 4 || at === undefined) return [clip(text, LINE + 4)];
  return [clip(text.slice(0, at), LINE + 8), clip(text.slice(at + 1), LINE + 8)];
}
