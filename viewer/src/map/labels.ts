// Chooses labels in order of importance, and gives each a spot where it covers no other.
import { shownStatus } from "../parts/notices";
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
  covers: boolean;
}

const VERBS_FROM = 95; // the zoom at which every link shows its verb
const TITLES_FROM = 16;
const NAMED_FROM = 24; // a region's radius in pixels
const CROWD = 200;
const LANDMARKS = 16;
const MOST_TRIED = 250;
const FEW_LINKS = 8; // so many verbs of the record in focus come before its neighbours' titles

export function placeLabels(scene: Scene, emphasis: Emphasis, lens: Lens, covered: Box[]): Label[] {
  const placer = new Placer(lens, covered);
  const visible = (dot: Dot) => onScreen(lens, toScreen(lens, dot));
  const { centre, dots, edges } = emphasis;
  const shown = scene.dots.filter((dot) => visible(dot) && (!dots || dots.has(dot)));
  const folded = new Set(scene.areas.filter((area) => area.folded && !dots).map((area) => area.id));
  shown.filter((dot) => !folded.has(dot.id)).forEach((dot) => placer.avoid(dot));
  const first = centre ? edges.slice(0, FEW_LINKS) : [];
  first.forEach((edge) => placer.shun(edge));
  if (centre && visible(centre)) placer.record(centre, Infinity, shownStatus(centre));
  first.forEach((edge) => placer.verb(edge));
  scene.areas.forEach((area) => placer.area(area));
  const entered = scene.areas.some(
    (area) => area.radius * lens.k > Math.min(lens.width, lens.height) / 3,
  );
  const sparse = lens.k >= TITLES_FROM || entered || dots !== null;
  const others = sparse
    ? shown.filter((dot) => dot !== centre && !dot.anchor).slice(0, MOST_TRIED)
    : [];
  // A crowded region has no free spots, so its landmarks are named over lesser records.
  const landmarks = shown.length > CROWD ? LANDMARKS : 0;
  const waiting = others.filter(
    (dot, rank) => !placer.record(dot, rank < landmarks ? Infinity : 0),
  );
  const zoomed = !dots && lens.k >= VERBS_FROM;
  const named = zoomed
    ? scene.edges.filter((edge) => !edge.crossing && visible(edge.from) && visible(edge.to))
    : edges.slice(first.length);
  named.slice(0, MOST_TRIED).forEach((edge) => placer.verb(edge));
  if (centre) waiting.forEach((dot) => placer.record(dot, 1));
  return placer.labels;
}

class Placer {
  readonly labels: Label[] = [];
  private readonly written;
  private readonly marks;
  private readonly arrows;

  constructor(
    private readonly lens: Lens,
    covered: Box[],
  ) {
    this.written = new Space(lens);
    this.marks = new Space(lens);
    this.arrows = new Space(lens);
    covered.forEach((box) => this.written.take(box));
  }

  avoid(dot: Dot): void {
    const { x, y } = toScreen(this.lens, dot);
    const radius = markRadius(this.lens, dot.size);
    this.marks.take({ x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius });
  }

  /** A title goes over this link only if it has nowhere else to go. */
  shun({ from, to }: Edge): void {
    const [a, b] = [toScreen(this.lens, from), toScreen(this.lens, to)];
    for (let step = 1; step < 24; step++) {
      this.arrows.take({
        x: a.x + ((b.x - a.x) * step) / 24,
        y: a.y + ((b.y - a.y) * step) / 24,
        width: 1,
        height: 1,
      });
    }
  }

  private folded(area: Area, note: string): void {
    const { x, y } = toScreen(this.lens, area);
    const lines = [clip(area.title, 18)];
    const size = measure("folded", [...lines, note]);
    if (size.width > 4 * area.radius * this.lens.k) return;
    const spots = [y - size.height / 2, y + 10].map((top) => ({
      x: x - size.width / 2,
      y: top,
      ...size,
      align: "center",
    }));
    spots.sort((a, b) => this.marks.clashes(a) - this.marks.clashes(b) || 0);
    this.put({ kind: "folded", id: area.id, lines, note }, spots, Infinity);
  }

  area(area: Area): void {
    const { x, y } = toScreen(this.lens, area);
    const radius = area.radius * this.lens.k;
    // Among several projects' folders, "src/" alone says nothing, and all the names would not fit.
    if (area.project && radius < NAMED_FROM && !area.marked) return;
    const lines = [
      [area.project && clip(area.project, 18), clip(area.title, 28)].filter(Boolean).join(": "),
    ];
    const note = area.marked
      ? `${number(area.marked)} of ${number(area.records)}`
      : number(area.records);
    if (area.folded && area.drawn <= 1) return this.folded(area, note);
    const size = measure("area", [`${lines[0]} ${note}`]);
    if (size.width > 10 * radius) return;
    const inside = radius > 100 ? [y + 16] : [];
    const tuck = Math.min(size.height * 0.4, this.lens.k * 0.2); // into the region's empty margin
    const rim = [y - radius - size.height + tuck, y + radius - tuck];
    const spots = [...rim, ...inside].map((top) => ({
      x: x - size.width / 2,
      y: top,
      ...size,
      align: "center",
    }));
    this.put({ kind: "area", id: area.id, lines, note }, spots, Infinity);
  }

  /** `tolerance` is how many records it may cover. */
  record(dot: Dot, tolerance: number, status: string | null = null): boolean {
    const { x, y } = toScreen(this.lens, dot);
    const gap =
      markRadius(this.lens, dot.size) * (tolerance > 1 || dot.marked || dot.waiting ? 1.6 : 1) + 2;
    const lines = [...wrap(dot.title), ...(status ? [`(${spaced(status)})`] : [])];
    const { width, height } = measure("record", lines);
    const spots = [
      { x: x - width / 2, y: y + gap, align: "center" },
      { x: x + gap, y: y - height / 2, align: "left" },
      { x: x - gap - width, y: y - height / 2, align: "right" },
      { x: x - width / 2, y: y - gap - height, align: "center" },
      ...[y - 6, y + 6 - height].flatMap((top) => [
        { x: x + gap, y: top, align: "left" },
        { x: x - gap - width, y: top, align: "right" },
      ]),
    ].map((spot) => ({ ...spot, width, height }));
    const cost = (spot: Box) => 10 * this.marks.clashes(spot) + this.arrows.clashes(spot);
    spots.sort((a, b) => cost(a) - cost(b) || 0);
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
    // A short link has no room on it, so its verb goes just beside it.
    const middle = spots[0]!;
    const across = Math.atan2(b.y - a.y, b.x - a.x) + Math.PI / 2;
    for (const away of [12, -12, 22, -22, 34, -34]) {
      spots.push({
        ...middle,
        x: middle.x + away * Math.cos(across),
        y: middle.y + away * Math.sin(across),
      });
    }
    this.put({ kind: "verb", id: `${from.id} ${verb} ${to.id}`, lines }, spots, 0);
  }

  private put(
    label: Omit<Label, keyof Box | "align" | "covers">,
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
    this.labels.push({ ...label, ...spot, covers: this.marks.clashes(spot) > 0 });
    return true;
  }
}
