import { forceCollide, forceLink, forceSimulation, forceX, forceY } from "d3-force";
import type { Region } from "../api/types";

export interface Point {
  x: number;
  y: number;
}

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const TICKS = 200;
let last = { key: "", centres: new Map<string, Point>() };

/** The same regions always get the same centres. A new one starts outside the rest. */
export function placeRegions(regions: Region[]): Map<string, Point> {
  const key = JSON.stringify(regions.map((r) => [r.id, r.radius, r.pinned, r.neighbours]));
  if (key !== last.key) last = { key, centres: simulate(regions) };
  return last.centres;
}

function simulate(regions: Region[]): Map<string, Point> {
  const widest = Math.max(1, ...regions.map((region) => region.radius));
  const gap = 0.3 + widest * 0.08;
  const unit = 2 * (widest + gap); // so that pins one step apart never overlap
  const bodies = regions.map(({ id, radius, pinned }, index) => ({
    id,
    room: radius + gap,
    x: 1.3 * widest * Math.sqrt(index) * Math.cos(index * GOLDEN_ANGLE),
    y: 0.8 * widest * Math.sqrt(index) * Math.sin(index * GOLDEN_ANGLE),
    ...(pinned && { fx: pinned[0] * unit, fy: pinned[1] * unit }),
  }));
  type Body = (typeof bodies)[number];
  const byId = new Map(bodies.map((body) => [body.id, body]));
  const ties = regions.flatMap(({ id, neighbours }) =>
    neighbours.map((other) => ({ source: byId.get(id)!, target: byId.get(other)! })),
  );
  forceSimulation(bodies)
    .stop()
    .force(
      "ties",
      forceLink<Body, (typeof ties)[number]>(ties)
        .distance((tie) => tie.source.room + tie.target.room)
        .strength(0.25),
    )
    .force("x", forceX().strength(0.02))
    .force("y", forceY().strength(0.09))
    .force("room", forceCollide<Body>((body) => body.room).iterations(4))
    .tick(TICKS);
  return byId;
}
