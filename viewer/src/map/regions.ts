import { forceCollide, forceLink, forceSimulation, forceX, forceY } from "d3-force";
import type { Region } from "../api/types";

export interface Point {
  x: number;
  y: number;
}

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const TICKS = 200;
const ASPECT = 1.75;
// The map is wide, so a tall window gets it on its side. Resizing does not turn it under the reader.
const UPRIGHT = innerHeight > innerWidth * 1.2;
let last = { key: "", centres: new Map<string, Point>() };

/** The same regions always get the same centres. A new one starts outside the rest. */
export function placeRegions(regions: Region[]): Map<string, Point> {
  const key = JSON.stringify(regions.map((r) => [r.id, r.radius, r.pinned, r.neighbours]));
  if (key !== last.key) last = { key, centres: simulate(regions) };
  if (!UPRIGHT || regions.some((region) => region.pinned)) return last.centres;
  return new Map([...last.centres].map(([id, { x, y }]) => [id, { x: y, y: x }]));
}

function simulate(regions: Region[]): Map<string, Point> {
  const widest = Math.max(1, ...regions.map((region) => region.radius));
  const typical =
    (Math.hypot(...regions.map((region) => region.radius)) / Math.sqrt(regions.length)) * 1.5;
  const gap = 0.3 + widest * 0.08;
  const unit = 2 * (widest + gap); // so that pins one step apart never overlap
  const bodies = regions.map(({ id, radius, pinned }, index) => ({
    id,
    room: radius + gap,
    x: 1.4 * typical * Math.sqrt(index) * Math.cos(index * GOLDEN_ANGLE),
    y: 0.8 * typical * Math.sqrt(index) * Math.sin(index * GOLDEN_ANGLE),
    ...(pinned && { fx: pinned[0] * unit, fy: pinned[1] * unit }),
  }));
  type Body = (typeof bodies)[number];
  const byId = new Map(bodies.map((body) => [body.id, body]));
  const ties = regions.flatMap(({ id, neighbours }) =>
    neighbours.map((other) => ({ source: byId.get(id)!, target: byId.get(other)! })),
  );
  const [inwardX, inwardY] = [forceX(), forceY()];
  const simulation = forceSimulation(bodies)
    .stop()
    .force(
      "ties",
      forceLink<Body, (typeof ties)[number]>(ties)
        .distance((tie) => tie.source.room + tie.target.room)
        .strength(0.3),
    )
    .force("x", inwardX)
    .force("y", inwardY)
    .force("room", forceCollide<Body>((body) => body.room).iterations(4));
  for (let tick = 0; tick < TICKS; tick++) {
    // Squeezes harder on whichever side is too long for a screen.
    const excess = Math.min(
      5,
      Math.max(0.2, (extent(bodies, "x") / extent(bodies, "y") / ASPECT) ** 5),
    );
    inwardX.strength(0.03 * excess);
    inwardY.strength(0.1 / excess);
    simulation.tick();
  }
  return byId;
}

function extent(bodies: (Point & { room: number })[], axis: keyof Point): number {
  return (
    Math.max(...bodies.map((body) => body[axis] + body.room)) -
    Math.min(...bodies.map((body) => body[axis] - body.room))
  );
}
