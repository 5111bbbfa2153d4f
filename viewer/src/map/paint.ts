// Draws regions, links and records. A plain canvas is quick enough, and needs no WebGL.
import { HUES } from "../glyphs";
import { markRadius, onScreen, toScreen, type Lens } from "./camera";
import type { Point } from "./regions";
import type { Area, Dot, Edge, Emphasis, Scene } from "./scene";

const COLOURS = [
  ...HUES,
  "area",
  "area-folded",
  "area-line",
  "link",
  "muted",
  "accent",
  "glow",
] as const;
const LINKS_FROM = 14; // closer than this, links would be a hairball
const BOW = 0.3;
const FADED = 0.16;
const outlines = new Map<string, Path2D>();

export type Palette = Record<(typeof COLOURS)[number], string>;

export function readPalette(): Palette {
  const style = getComputedStyle(document.documentElement);
  return Object.fromEntries(
    COLOURS.map((name) => [name, style.getPropertyValue(`--${name}`)]),
  ) as Palette;
}

export function paint(
  canvas: HTMLCanvasElement,
  scene: Scene,
  emphasis: Emphasis,
  lens: Lens,
  palette: Palette,
): void {
  const [width, height] = [lens.width, lens.height].map((side) =>
    Math.round(side * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  if (pen) new Painter(pen, lens, palette).paint(scene, emphasis);
}

class Painter {
  constructor(
    private readonly pen: CanvasRenderingContext2D,
    private readonly lens: Lens,
    private readonly palette: Palette,
  ) {}

  paint(scene: Scene, { centre, dots, edges }: Emphasis): void {
    const { pen, lens } = this;
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineJoin = pen.lineCap = "round";
    this.areas(scene);
    this.bridges(scene, dots ? 0.4 : 1);
    this.quietLinks(scene, dots ? 0.35 : 1);
    // A folded region's name stands in for its anchor, unless it is too small for a name.
    const folded = new Set(
      scene.areas.filter((area) => area.folded && area.radius * lens.k > 14).map((area) => area.id),
    );
    const visible = scene.dots
      .filter((dot) => !folded.has(dot.id) || dots?.has(dot))
      .filter((dot) => onScreen(lens, toScreen(lens, dot), 20))
      .reverse();
    for (const dot of visible) if (dots && !dots.has(dot)) this.dot(dot, FADED);
    for (const edge of edges) this.arrow(edge, edges.length > 60 ? 0.45 : 0.9);
    for (const dot of visible) if (dots?.has(dot) && (!centre || dot === centre)) this.halo(dot);
    for (const dot of visible) if (!dots || dots.has(dot)) this.dot(dot, 1);
  }

  private bridges({ bridges }: Scene, strength: number): void {
    const most = bridges.reduce((max, bridge) => Math.max(max, bridge.count), 1);
    this.pen.strokeStyle = this.palette.link;
    const seen = (area: Area) =>
      onScreen(this.lens, toScreen(this.lens, area), area.radius * this.lens.k);
    for (const { from, to, count } of bridges.filter((each) => seen(each.from) && seen(each.to))) {
      const share = Math.sqrt(count / most);
      this.pen.globalAlpha =
        strength * (0.16 + 0.2 * share) * Math.min(1, Math.sqrt(20 / bridges.length));
      this.pen.lineWidth = 0.6 + share * Math.min(3.5, this.lens.k * 0.4);
      this.pen.beginPath();
      this.arch(from, to);
      this.pen.stroke();
    }
  }

  private areas({ areas }: Scene): void {
    const { pen, lens, palette } = this;
    Object.assign(pen, { globalAlpha: 1, lineWidth: 1, strokeStyle: palette["area-line"] });
    for (const area of areas) {
      pen.fillStyle = palette[area.folded ? "area-folded" : "area"];
      this.circle(area, area.radius * lens.k);
      pen.fill();
      pen.stroke();
    }
  }

  private quietLinks({ edges }: Scene, strength: number): void {
    const { pen, lens } = this;
    if (lens.k < LINKS_FROM) return;
    const seen = (dot: Dot) => onScreen(lens, toScreen(lens, dot), 40);
    const shown = edges.filter((edge) => !edge.crossing && (seen(edge.from) || seen(edge.to)));
    const crowding = Math.min(1, Math.sqrt(250 / shown.length));
    Object.assign(pen, { lineWidth: 1, strokeStyle: this.palette.link });
    for (const { from, to } of shown) {
      const reach = Math.hypot(from.x - to.x, from.y - to.y);
      pen.globalAlpha = strength * crowding * (reach > 5 ? 0.3 : 0.7);
      pen.beginPath();
      this.line(from, to);
      pen.stroke();
    }
  }

  private arrow({ from, to }: Edge, alpha: number): void {
    const { pen, lens, palette } = this;
    const end = toScreen(lens, to);
    const head = Math.min(8, lens.k * 0.3);
    Object.assign(pen, {
      globalAlpha: alpha,
      lineWidth: 1.4,
      strokeStyle: palette.accent,
      fillStyle: palette.accent,
    });
    pen.save();
    pen.translate(end.x, end.y);
    pen.rotate(Math.atan2(to.y - from.y, to.x - from.x));
    const tip = markRadius(lens, to.size) + head * 0.7;
    pen.stroke(
      new Path2D(`M${-Math.hypot(to.x - from.x, to.y - from.y) * lens.k} 0H${-tip - head}`),
    );
    pen.translate(-tip, 0);
    pen.fill(new Path2D(`M0 0L${-head} ${head / 2}V${-head / 2}Z`));
    pen.restore();
  }

  private halo(dot: Dot): void {
    const { pen, palette } = this;
    Object.assign(pen, {
      globalAlpha: 1,
      lineWidth: 1.2,
      fillStyle: palette.glow,
      strokeStyle: palette.accent,
    });
    this.circle(dot, Math.max(3, markRadius(this.lens, dot.size) * 1.55));
    pen.fill();
    pen.stroke();
  }

  private dot(dot: Dot, alpha: number): void {
    const { pen, lens, palette } = this;
    const radius = Math.max(markRadius(lens, dot.size), dot.anchor ? 5 : 1);
    const { x, y } = toScreen(lens, dot);
    const { path, hue } = dot.glyph;
    const outline = outlines.get(path) ?? outlines.set(path, new Path2D(path)).get(path)!;
    pen.globalAlpha = alpha;
    if (dot.waiting) this.waitingRing(dot, radius);
    pen.save();
    pen.translate(x, y);
    pen.scale(radius / 10, radius / 10);
    pen.fillStyle = dot.active ? palette[hue] : palette.area;
    pen.fill(outline);
    if (!dot.active) {
      Object.assign(pen, { strokeStyle: palette[hue], lineWidth: Math.min(2.6, 14 / radius) });
      pen.stroke(outline);
    }
    pen.restore();
  }

  private waitingRing(dot: Dot, radius: number): void {
    const { pen } = this;
    Object.assign(pen, { lineWidth: 1.2, strokeStyle: this.palette.muted });
    pen.setLineDash([2.5, 2.5]);
    this.circle(dot, radius * 1.55);
    pen.stroke();
    pen.setLineDash([]);
  }

  private circle(centre: Point, radius: number): void {
    const { x, y } = toScreen(this.lens, centre);
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
  }

  /** From rim to rim, and bowed, so that it is not taken for a link between two records. */
  private arch(from: Area, to: Area): void {
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    const rim = ({ x, y, radius }: Area, side: number) =>
      toScreen(this.lens, { x: x + radius * Math.cos(side), y: y + radius * Math.sin(side) });
    const [a, b] = [rim(from, angle + BOW), rim(to, angle + Math.PI - BOW)];
    this.pen.moveTo(a.x, a.y);
    this.pen.quadraticCurveTo(
      (a.x + b.x - (b.y - a.y) * BOW) / 2,
      (a.y + b.y + (b.x - a.x) * BOW) / 2,
      b.x,
      b.y,
    );
  }

  private line(from: Point, to: Point): void {
    const [a, b] = [toScreen(this.lens, from), toScreen(this.lens, to)];
    this.pen.moveTo(a.x, a.y);
    this.pen.lineTo(b.x, b.y);
  }
}
