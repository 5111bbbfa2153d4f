// The map's data in world coordinates, and what to bring forward in it.
import { quadtree, type Quadtree } from "d3-quadtree";
import type { GraphMap, MapNode, Region } from "../api/types";
import { glyphOf, type Glyph } from "../glyphs";
import { isJournal } from "../state/setting";
import { projectOf } from "../state/view";
import type { Disc } from "./camera";
import { placeRegions, type Point } from "./regions";

export interface Dot extends MapNode {
  glyph: Glyph;
  size: number;
  rank: number;
  anchor: boolean;
  edges: Edge[];
}
export interface Edge {
  from: Dot;
  to: Dot;
  verb: string;
  marked: boolean;
  crossing: boolean;
}
export interface Area extends Region, Point {
  folded: boolean;
  /** Whose folder it is, if the map shows the folders of several projects. */
  project: string | null;
}

export interface Scene {
  dots: Dot[]; // the most worth a label first
  byId: Map<string, Dot>;
  edges: Edge[];
  areas: Area[];
  /** Every region, even one that is empty under these filters and times. */
  everywhere: Disc[];
  /** The thickest bundles of links between regions. One such link shows when brought forward. */
  bridges: { from: Area; to: Area; count: number }[];
  index: Quadtree<Dot>;
}

/** With `dots`, all others fade. */
export interface Emphasis {
  centre: Dot | null;
  dots: Set<Dot> | null;
  edges: Edge[];
}

const MOST_BRIDGES = 40;

export function buildScene(map: GraphMap): Scene {
  const centres = placeRegions(map.regions);
  const dots = map.nodes.map((node) => dot(node, centres.get(node.region)!));
  const edges = map.links.map(([source, verb, target, marked]) => {
    const [from, to] = [dots[source]!, dots[target]!];
    const edge = { from, to, verb, marked, crossing: from.region !== to.region };
    from.edges.push(edge);
    to.edges.push(edge);
    return edge;
  });
  const inUse = new Set(dots.map((each) => each.region));
  const ownerOf = (id: string) => (id.includes("/system:") ? projectOf(id) : null);
  const owners = new Set(map.regions.flatMap(({ id }) => ownerOf(id) ?? []));
  const areas = new Map<string, Area>();
  for (const region of map.regions.filter(({ id, records }) => records || inUse.has(id))) {
    const { x, y } = centres.get(region.id)!;
    const project = owners.size > 1 ? ownerOf(region.id) : null;
    areas.set(region.id, { ...region, x, y, project, folded: region.drawn < region.records });
  }

  return {
    dots: dots.toSorted((a, b) => b.rank - a.rank),
    byId: new Map(dots.map((each) => [each.id, each])),
    edges,
    areas: [...areas.values()].sort((a, b) => b.records - a.records),
    everywhere: map.regions.map(({ id, radius }) => ({ ...centres.get(id)!, radius })),
    bridges: map.bridges
      .toSorted((a, b) => b[2] - a[2])
      .slice(0, MOST_BRIDGES)
      .map(([from, to, count]) => ({
        from: areas.get(from)!,
        to: areas.get(to)!,
        count,
      })),
    index: quadtree(
      dots,
      (each) => each.x,
      (each) => each.y,
    ),
  };
}

function dot(node: MapNode, centre: Point): Dot {
  const glyph = glyphOf(node.type);
  const anchor = node.id === node.region;
  const urgent = node.standing === "disputed" || (node.active && node.type === "blocker");
  const lasting = !isJournal(node.type) || node.type === "decision" || node.type === "pattern";
  return {
    ...node,
    x: centre.x + node.x,
    y: centre.y + node.y,
    glyph,
    anchor,
    size: glyph.size * (anchor ? 1 : 0.88 + Math.min(0.4, Math.sqrt(node.degree) * 0.07)),
    rank: Math.sqrt(node.degree) + 2 * +urgent + 2 * +lasting + 2 * +node.active,
    edges: [],
  };
}

export function neighbourhood(centre: Dot): Dot[] {
  return [centre, ...centre.edges.flatMap((edge) => [edge.from, edge.to])];
}

export function emphasise(scene: Scene, centre: Dot | null, marking: boolean): Emphasis {
  if (centre) return { centre, dots: new Set(neighbourhood(centre)), edges: centre.edges };
  if (!marking) return { centre, dots: null, edges: [] };
  const dots = new Set(scene.dots.filter((each) => each.marked));
  return { centre, dots, edges: scene.edges.filter((edge) => edge.marked) };
}
