import { select } from "d3-selection";
import "d3-transition";
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent, type ZoomTransform } from "d3-zoom";
import type { Point } from "./regions";

/** The part of the world that is on screen. `k` is the pixels between neighbouring records. */
export interface Lens {
  k: number;
  x: number;
  y: number;
  width: number;
  height: number;
}
export type Disc = Point & { radius: number };

const CLOSEST_FIT = 120;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export function toScreen({ k, x, y }: Lens, point: Point): Point {
  return { x: point.x * k + x, y: point.y * k + y };
}

export function onScreen({ width, height }: Lens, { x, y }: Point, margin = 0): boolean {
  return x > -margin && y > -margin && x < width + margin && y < height + margin;
}

/** A record's radius in pixels: it grows with the zoom, but only so far. */
export function markRadius({ k }: Lens, size: number): number {
  return size * Math.min(9.5, k * 0.42, 3.2 + k * 0.1);
}

export class Camera {
  /** Whether the person has moved it since it was last aimed. */
  steered = false;
  private readonly behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent([0.2, 400])
    .clickDistance(4);
  private readonly surface;

  constructor(
    private readonly element: HTMLElement,
    moved: (lens: Lens) => void,
  ) {
    this.behaviour.on(
      "zoom",
      ({ transform: { k, x, y }, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
        this.steered ||= Boolean(sourceEvent);
        moved({ k, x, y, width: element.clientWidth, height: element.clientHeight });
      },
    );
    this.surface = select(element).call(this.behaviour);
  }

  fit(discs: Disc[], animate: boolean): void {
    this.steered = false;
    const target = discs.length ? this.framing(discs) : zoomIdentity.scale(CLOSEST_FIT);
    if (animate && !calm.matches)
      this.surface.transition().duration(450).call(this.behaviour.transform, target);
    else this.surface.interrupt().call(this.behaviour.transform, target);
  }

  zoomBy(factor: number): void {
    this.steered = true;
    this.surface
      .transition()
      .duration(calm.matches ? 0 : 180)
      .call(this.behaviour.scaleBy, factor);
  }

  panBy(x: number, y: number): void {
    const { k } = zoomTransform(this.element);
    this.surface.call(this.behaviour.translateBy, x / k, y / k);
  }

  private framing(discs: Disc[]): ZoomTransform {
    const { clientWidth: width, clientHeight: height } = this.element;
    const edge = (side: (disc: Disc) => number) =>
      discs.reduce((most, disc) => Math.max(most, side(disc)), -Infinity);
    const [left, right] = [-edge((d) => d.radius - d.x), edge((d) => d.x + d.radius)];
    const [top, bottom] = [-edge((d) => d.radius - d.y), edge((d) => d.y + d.radius)];
    const k = Math.max(
      0.2,
      Math.min(CLOSEST_FIT, (width - 48) / (right - left), (height - 56) / (bottom - top)),
    );
    return zoomIdentity
      .translate(width / 2, height / 2 + 6)
      .scale(k)
      .translate(-(left + right) / 2, -(top + bottom) / 2);
  }
}
