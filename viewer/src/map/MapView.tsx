import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { GraphMap } from "../api/types";
import { projects } from "../state/setting";
import { dark } from "../state/theme";
import { focusing, go, view, type View } from "../state/view";
import { Camera, type Disc, type Lens } from "./camera";
import { placeLabels } from "./labels";
import { Labels, Peek, ZoomButtons } from "./overlays";
import { paint, readPalette } from "./paint";
import { buildScene, emphasise, neighbourhood, type Area, type Dot, type Scene } from "./scene";

const PANS: Record<string, [number, number]> = {
  ArrowLeft: [80, 0],
  ArrowRight: [-80, 0],
  ArrowUp: [0, 80],
  ArrowDown: [0, -80],
};
const ZOOMS: Record<string, number> = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };

/** `shown` is the view that `map` answers, which can be a moment behind the address. */
export function MapView({ map, shown }: { map: GraphMap; shown: View }) {
  const surface = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [hoveredId, hover] = useState<string | null>(null);
  const scene = useMemo(() => buildScene(map), [map, projects.value]);
  const { lens, camera } = useCamera(surface, scene, shown);
  const focus = scene.byId.get(shown.focus ?? "") ?? null;
  const hovered = scene.byId.get(hoveredId ?? "") ?? null;
  const marking = Boolean(shown.q.trim() || shown.today);
  const settled = useMemo(() => emphasise(scene, focus, marking), [scene, focus, marking]);
  const emphasis = useMemo(
    () => (hovered && !focus ? emphasise(scene, hovered, marking) : settled),
    [settled, hovered],
  );
  const palette = useMemo(readPalette, [dark.value]);
  const labels = useMemo(
    () =>
      lens
        ? placeLabels(scene, emphasis, lens, [
            { x: lens.width - 52, y: lens.height - 118, width: 52, height: 118 },
          ])
        : [],
    [scene, emphasis, lens],
  );
  useLayoutEffect(() => {
    if (lens) paint(canvas.current!, scene, emphasis, lens, palette);
  }, [scene, emphasis, lens, palette]);

  function under({ offsetX, offsetY }: MouseEvent): { dot?: Dot; area?: Area } {
    if (!lens) return {};
    const [x, y] = [(offsetX - lens.x) / lens.k, (offsetY - lens.y) / lens.k];
    const area = scene.areas.find((each) => Math.hypot(each.x - x, each.y - y) < each.radius);
    const dot = scene.index.find(x, y, Math.min(0.7, 14 / lens.k));
    return { dot: dot?.anchor && area?.folded ? undefined : dot, area };
  }

  function enter(area: Area) {
    const open = [...view.value.open.filter((id) => id !== area.id), area.id].slice(-20);
    if (area.folded) go({ open, focus: null });
    else camera.current?.fit([area], true);
  }

  function click(event: MouseEvent) {
    const { dot, area } = under(event);
    if (dot) go(focusing(dot.id));
    else if (area?.folded) enter(area);
    else if (view.value.focus) go({ focus: null });
  }

  function press({ key, ctrlKey, metaKey }: KeyboardEvent) {
    if (ctrlKey || metaKey) return;
    if (PANS[key]) camera.current?.panBy(...PANS[key]);
    if (ZOOMS[key]) camera.current?.zoomBy(ZOOMS[key]);
  }

  return (
    <div class="map">
      <div
        ref={surface}
        class="surface"
        tabIndex={0}
        role="group"
        aria-label="Map. Arrow keys pan, and + and − zoom. The list shows the same records."
        onKeyDown={press}
      >
        <canvas
          ref={canvas}
          class={hovered ? "pointing" : ""}
          onClick={click}
          onPointerMove={(event) =>
            event.pointerType === "mouse" && hover(under(event).dot?.id ?? null)
          }
          onPointerLeave={() => hover(null)}
        />
        <Labels labels={labels} scene={scene} centre={emphasis.centre} enter={enter} />
      </div>
      {hovered && hovered !== focus && <Peek dot={hovered} />}
      <ZoomButtons
        zoom={(factor) => camera.current?.zoomBy(factor)}
        fit={() => camera.current?.fit(scene.areas, true)}
      />
    </div>
  );
}

/** Aims at the focus, else at everything. Filters and time travel leave the camera alone. */
function useCamera(surface: { current: HTMLElement | null }, scene: Scene, shown: View) {
  const [lens, setLens] = useState<Lens | null>(null);
  const camera = useRef<Camera | null>(null);
  const target = useRef<Disc[]>([]);
  const focus = scene.byId.get(shown.focus ?? "");
  const opened = scene.areas.filter((area) => area.id === shown.open.at(-1));
  target.current = focus ? surroundings(focus) : opened.length ? opened : scene.everywhere;

  useLayoutEffect(() => {
    const own = (camera.current = new Camera(surface.current!, setLens));
    // It reports once at the start, too.
    const watcher = new ResizeObserver(() =>
      own.steered ? own.panBy(0, 0) : own.fit(target.current, false),
    );
    watcher.observe(surface.current!);
    return () => watcher.disconnect();
  }, []);
  useEffect(() => {
    if (lens) camera.current?.fit(target.current, true);
  }, [shown.focus, shown.project, shown.open.at(-1)]);
  return { lens, camera };
}

function surroundings(focus: Dot): Disc[] {
  return neighbourhood(focus).map(({ x, y }) => ({ x, y, radius: 0.9 }));
}
