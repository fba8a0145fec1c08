/** Pans and zooms a drawing, by mouse or from code. */
import type { Point } from "../model.ts";

/** Room for labels round a drawing, in its own units and in pixels. */
const BORDER = [90, 55];
const MARGIN = 24;
const MAX_SCALE = 3;
/** A small network is not blown up to fill the screen. */
const MAX_FIT = 1.35;
/** A press that moves less than this is a click. */
const DRAG_PIXELS = 5;

export class Camera {
  scale = 1;
  /** Whether the last press was a drag, and so no click. */
  dragged = false;
  private centre: Point = [0, 0];
  /** The frame's, in pixels. */
  size: Point = [1, 1];
  private fitScale = 1;
  private fitted = true;

  constructor(
    frame: SVGSVGElement,
    private readonly places: readonly Point[],
    private readonly onMove: () => void,
  ) {
    new ResizeObserver(([{ contentRect }]) => {
      this.size = [contentRect.width, contentRect.height];
      if (this.fitted) this.fit();
      else this.move(this.centre, this.scale);
    }).observe(frame);
    frame.addEventListener("wheel", (event) => {
      event.preventDefault();
      const { left, top, width, height } = frame.getBoundingClientRect();
      const at: Point = [event.clientX - left - width / 2, event.clientY - top - height / 2];
      this.zoom(Math.exp(-event.deltaY / 500), at);
    });
    frame.addEventListener("pointerdown", (down) => {
      const [x, y] = this.centre;
      this.dragged = false;
      frame.onpointermove = ({ clientX, clientY, buttons }) => {
        const [dx, dy] = [clientX - down.clientX, clientY - down.clientY];
        if (buttons === 0) frame.onpointermove = null;
        else if (this.dragged || Math.hypot(dx, dy) > DRAG_PIXELS) {
          this.dragged = true;
          this.move([x - dx / this.scale, y - dy / this.scale], this.scale);
        }
      };
    });
  }

  fit(): void {
    const axes = [0, 1].map((axis) => {
      const values = this.places.map((place) => place[axis]);
      const [least, most] = [Math.min(...values), Math.max(...values)];
      const room = Math.max(this.size[axis] - 2 * MARGIN, MARGIN);
      return { middle: (least + most) / 2, scale: room / (most - least + 2 * BORDER[axis]) };
    });
    this.fitScale = Math.min(MAX_FIT, axes[0].scale, axes[1].scale);
    this.move([axes[0].middle, axes[1].middle], this.fitScale);
    this.fitted = true;
  }

  /** @param at the point that stays still, in pixels from the middle */
  zoom(factor: number, at: Point = [0, 0]): void {
    const scale = Math.min(MAX_SCALE, Math.max(this.fitScale / 2, this.scale * factor));
    const shift = 1 / this.scale - 1 / scale;
    this.move([this.centre[0] + at[0] * shift, this.centre[1] + at[1] * shift], scale);
  }

  /** Where a place is, in pixels from the frame's corner. */
  project([x, y]: Point): Point {
    const { size, centre, scale } = this;
    return [size[0] / 2 + (x - centre[0]) * scale, size[1] / 2 + (y - centre[1]) * scale];
  }

  /** Whether the box round these places meets the frame, widened by `beyond` pixels. */
  sees(places: readonly Point[], beyond: number): boolean {
    const points = places.map((place) => this.project(place));
    return this.size.every(
      (side, axis) =>
        points.some((point) => point[axis] >= -beyond) &&
        points.some((point) => point[axis] <= side + beyond),
    );
  }

  reveal(place: Point): void {
    if (!this.fitted && !this.sees([place], -MARGIN)) this.move(place, this.scale);
  }

  private move(centre: Point, scale: number): void {
    [this.centre, this.scale, this.fitted] = [centre, scale, false];
    this.onMove();
  }
}
