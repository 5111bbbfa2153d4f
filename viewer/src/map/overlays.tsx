// What lies over the canvas. Labels are elements, so they are sharp, clickable and plain text.
import { Mark } from "../parts/Mark";
import { StateTags } from "../parts/notices";
import { focusing, go } from "../state/view";
import { counted, spaced } from "../words";
import type { Label } from "./labels";
import type { Area, Dot, Scene } from "./scene";

interface Props {
  labels: Label[];
  scene: Scene;
  centre: Dot | null;
  enter: (area: Area) => void;
}

export function Labels({ labels, scene, centre, enter }: Props) {
  return (
    <div class={centre ? "labels focused" : "labels"}>
      {labels.map(({ kind, id, lines, note, x, y, width, align, covers }) => {
        const style = {
          translate: `${Math.round(x)}px ${Math.round(y)}px`,
          width: `${width}px`,
          textAlign: align,
        };
        const text = lines.join("\n");
        if (kind === "verb")
          return (
            <span key={id} class="verb" style={style}>
              {text}
            </span>
          );
        if (kind !== "record") {
          const area = scene.areas.find((each) => each.id === id)!;
          return (
            <button
              key={`area ${id}`}
              class={kind === "folded" ? "area folded" : "area"}
              style={style}
              data-id={id}
              aria-expanded={!area.folded}
              onClick={() => enter(area)}
            >
              <bdi>{text}</bdi> <small>{note}</small>
            </button>
          );
        }
        const dot = scene.byId.get(id)!;
        const look = dot === centre ? "centre" : dot.active ? "" : "inactive";
        return (
          <button
            key={id}
            class={`record ${look} ${covers ? "backed" : ""}`}
            style={style}
            data-id={id}
            title={dot.title}
            tabIndex={-1}
            onClick={() => go(focusing(id))}
          >
            {text}
          </button>
        );
      })}
    </div>
  );
}

export function Peek({ dot }: { dot: Dot }) {
  return (
    <div class="peek">
      <p>
        <Mark type={dot.type} active={dot.active} /> {spaced(dot.type)} ·{" "}
        {counted(dot.degree, "link")} <StateTags record={dot} />
      </p>
      <b dir="auto">{dot.title}</b>
    </div>
  );
}

export function ZoomButtons({ zoom, fit }: { zoom: (factor: number) => void; fit: () => void }) {
  const button = (label: string, path: string, action: () => void) => (
    <button aria-label={label} title={label} onClick={action}>
      <svg class="icon" viewBox="0 0 16 16">
        <path d={path} />
      </svg>
    </button>
  );
  return (
    <div class="zoom">
      {button("Zoom in", "M3 8h10M8 3v10", () => zoom(1.8))}
      {button("Zoom out", "M3 8h10", () => zoom(1 / 1.8))}
      {button("Show everything", "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10", fit)}
    </div>
  );
}
