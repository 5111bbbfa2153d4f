// Regions take cells of a honeycomb in the order of their age, so a new one displaces none.
// A short simulation then closes the gaps and makes room for the large ones.
import { forceCollide, forceSimulation, forceX, forceY } from "d3-force";
import type { Region } from "../api/types";

export interface Point {
  x: number;
  y: number;
}

const TICKS = 160;
const ASPECT = 1.5;
const AROUND = [
  [2, 0],
  [-2, 0],
  [1, 1],
  [-1, -1],
  [-1, 1],
  [1, -1],
] as const;
// The map is wide, so a tall window gets it on its side. Resizing does not turn it under the reader.
const UPRIGHT = innerHeight > innerWidth * 1.2;
let last = { key: "", centres: new Map<string, Point>() };

export function placeRegions(regions: Region[]): Map<string, Point> {
  const key = JSON.stringify(regions.map((r) => [r.id, r.radius, r.pinned, r.neighbours]));
  if (key !== last.key) last = { key, centres: settle(regions, cells(regions)) };
  if (!UPRIGHT || regions.some((region) => region.pinned)) return last.centres;
  return new Map([...last.centres].map(([id, { x, y }]) => [id, { x: y, y: x }]));
}

/** Neighbouring cells are 1 apart. Each region takes a free one near the middle and its ties. */
function cells(regions: Region[]): Map<string, Point> {
  const taken = new Map<string, Point>();
  const reached = new Set(["0,0"]);
  const free = [{ column: 0, row: 0, x: 0, y: 0 }];
  for (const { id, neighbours } of regions) {
    const ties = neighbours.flatMap((other) => taken.get(other) ?? []);
    const cost = ({ x, y }: Point) =>
      Math.hypot(x / ASPECT, y) +
      ties.reduce((sum, tie) => sum + (0.45 * Math.hypot(x - tie.x, y - tie.y)) / ties.length, 0);
    const cell = free.sort((a, b) => cost(a) - cost(b)).shift()!;
    taken.set(id, cell);
    for (const [across, down] of AROUND) {
      const [column, row] = [cell.column + across, cell.row + down];
      if (!reached.has(`${column},${row}`))
        free.push({ column, row, x: column / 2, y: row * 0.866 });
      reached.add(`${column},${row}`);
    }
  }
  return taken;
}

function settle(regions: Region[], homes: Map<string, Point>): Map<string, Point> {
  const radii = regions.map((region) => region.radius);
  const widest = Math.max(1, ...radii);
  const gap = 0.3 + widest * 0.06;
  const spacing = 2 * (Math.hypot(...radii) / Math.sqrt(radii.length) + gap);
  const step = 2 * (widest + gap); // so that pins one step apart never overlap
  const bodies = regions.map(({ id, radius, pinned }) => {
    const home = { x: homes.get(id)!.x * spacing, y: homes.get(id)!.y * spacing };
    const pin = pinned && { fx: pinned[0] * step, fy: pinned[1] * step };
    return { id, room: radius + gap, home, ...home, ...pin };
  });
  type Body = (typeof bodies)[number];
  forceSimulation(bodies)
    .stop()
    .force(
      "x",
      forceX<Body>((body) => body.home.x * 1.18),
    )
    .force(
      "y",
      forceY<Body>((body) => body.home.y * 0.5),
    )
    .force("room", forceCollide<Body>((body) => body.room).iterations(4))
    .tick(TICKS);
  return new Map(bodies.map((body) => [body.id, body]));
}
