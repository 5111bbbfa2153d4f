// Chooses labels in order of importance, and gives each a spot where it covers no other.
import { number, spaced } from "../words";
import { markRadius, onScreen, toScreen, type Lens } from "./camera";
import { clip, measure, wrap, type Kind } from "./lettering";
import type { Area, Dot, Edge, Emphasis, Scene } from "./scene";
import { Space, type Box } from "./space";

export interface Label extends Box {
  kind: Kind;
  id: string;
  lines: string[];
  align: string;
  note?: string;
}

const VERBS_FROM = 95; // the zoom at which every link shows its verb
const TITLES_FROM = 20;
const MOST_TRIED = 250;

export function placeLabels(scene: Scene, emphasis: Emphasis, lens: Lens, covered: Box[]): Label[] {
  const placer = new Placer(lens, covered);
  const visible = (dot: Dot) => onScreen(lens, toScreen(lens, dot));
  const { centre, dots, edges } = emphasis;
  const shown = scene.dots.filter((dot) => visible(dot) && (!dots || dots.has(dot)));
  shown.forEach((dot) => placer.avoid(dot));
  if (centre && visible(centre)) placer.record(centre, Infinity);
  scene.areas.forEach((area) => placer.area(area));
  const sparse = lens.k >= TITLES_FROM || dots !== null;
  const others = sparse
    ? shown.filter((dot) => dot !== centre && !dot.anchor).slice(0, MOST_TRIED)
    : [];
  const waiting = others.filter((dot) => !placer.record(dot, 0));
  const zoomed = !dots && lens.k >= VERBS_FROM;
  const named = zoomed
    ? scene.edges.filter((edge) => visible(edge.from) && visible(edge.to))
    : edges;
  named.slice(0, MOST_TRIED).forEach((edge) => placer.verb(edge));
  if (centre) waiting.forEach((dot) => placer.record(dot, 1));
  return placer.labels;
}

class Placer {
  readonly labels: Label[] = [];
  private readonly written;
  private readonly marks;

  constructor(
    private readonly lens: Lens,
    covered: Box[],
  ) {
    this.written = new Space(lens);
    this.marks = new Space(lens);
    covered.forEach((box) => this.written.take(box));
  }

  avoid(dot: Dot): void {
    const { x, y } = toScreen(this.lens, dot);
    const radius = markRadius(this.lens, dot.size);
    this.marks.take({ x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius });
  }

  area(area: Area): void {
    const { x, y } = toScreen(this.lens, area);
    const radius = area.radius * this.lens.k;
    const lines = [clip(area.title, 28)];
    const note = area.marked
      ? `${number(area.marked)} of ${number(area.records)}`
      : number(area.records);
    const size = measure("area", [`${lines[0]} ${note}`]);
    if (radius < 14 && size.width > 8 * radius) return;
    const inside = [y + 8, y - 8 - size.height];
    const rim = [y - radius - size.height * 0.6, y + radius - size.height * 0.4];
    const tops = area.folded ? [...inside, ...rim] : [...rim, ...inside];
    const spots = tops.map((top) => ({ x: x - size.width / 2, y: top, ...size, align: "center" }));
    this.put({ kind: "area", id: area.id, lines, note }, spots, Infinity);
  }

  /** `tolerance` is how many records it may cover. */
  record(dot: Dot, tolerance: number): boolean {
    const { x, y } = toScreen(this.lens, dot);
    const gap = markRadius(this.lens, dot.size) * (tolerance > 1 || dot.marked ? 1.6 : 1) + 2;
    const lines = wrap(dot.title);
    const { width, height } = measure("record", lines);
    const spots = [
      { x: x - width / 2, y: y + gap, align: "center" },
      { x: x + gap, y: y - height / 2, align: "left" },
      { x: x - gap - width, y: y - height / 2, align: "right" },
      { x: x - width / 2, y: y - gap - height, align: "center" },
    ].map((spot) => ({ ...spot, width, height }));
    spots.sort((a, b) => this.marks.clashes(a) - this.marks.clashes(b) || 0);
    return this.put({ kind: "record", id: dot.id, lines }, spots, tolerance);
  }

  verb({ from, to, verb }: Edge): void {
    const [a, b] = [toScreen(this.lens, from), toScreen(this.lens, to)];
    const lines = [spaced(verb)];
    const size = measure("verb", lines);
    const spots = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8].map((along) => ({
      x: a.x + (b.x - a.x) * along - size.width / 2,
      y: a.y + (b.y - a.y) * along - size.height / 2,
      ...size,
      align: "center",
    }));
    this.put({ kind: "verb", id: `${from.id} ${verb} ${to.id}`, lines }, spots, 0);
  }

  private put(
    label: Omit<Label, keyof Box | "align">,
    spots: (Box & { align: string })[],
    tolerance: number,
  ): boolean {
    const spot = spots.find(
      (box) => !this.written.clashes(box) && this.marks.clashes(box) <= tolerance,
    );
    if (!spot) return false;
    this.written.take({
      x: spot.x - 4,
      y: spot.y - 3,
      width: spot.width + 8,
      height: spot.height + 6,
    });
    this.labels.push({ ...label, ...spot });
    return true;
  }
}
