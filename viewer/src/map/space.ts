import type { Lens } from "./camera";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

const CELL = 64;

/** The parts of the screen that are taken. */
export class Space {
  private readonly cells = new Map<number, Box[]>();

  constructor(private readonly lens: Lens) {}

  take(box: Box): void {
    for (const cell of cellsOf(box)) this.cells.get(cell)?.push(box) ?? this.cells.set(cell, [box]);
  }

  /** How many boxes are in the way. Off the screen there is no room at all. */
  clashes(box: Box): number {
    const { width, height } = this.lens;
    if (box.x < 2 || box.y < 2 || box.x + box.width > width - 2 || box.y + box.height > height - 2)
      return Infinity;
    return new Set(
      cellsOf(box).flatMap(
        (cell) => this.cells.get(cell)?.filter((other) => overlap(box, other)) ?? [],
      ),
    ).size;
  }
}

function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function cellsOf({ x, y, width, height }: Box): number[] {
  const cells = [];
  for (let column = Math.floor(x / CELL); column * CELL <= x + width; column++) {
    for (let row = Math.floor(y / CELL); row * CELL <= y + height; row++)
      cells.push(column * 1024 + row);
  }
  return cells;
}
