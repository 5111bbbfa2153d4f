import { glyphOf } from "../glyphs";

/** A type's shape: solid while the record is active, and hollow otherwise. */
export function Mark({ type, active = true }: { type: string; active?: boolean }) {
  const { path, hue } = glyphOf(type);
  return (
    <svg class={`mark ${hue} ${active ? "" : "hollow"}`} viewBox="-12 -12 24 24" aria-hidden="true">
      <path d={path} />
    </svg>
  );
}
