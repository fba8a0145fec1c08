/** The boards and wires, at any distance, with the flags and the cursor over them. */
import { rootsOf } from "../history.ts";
import type { Drawing, Frame, Point } from "../model.ts";
import { Camera } from "./camera.ts";
import { type Clearings, clearingsOf } from "./clearings.ts";
import { CloseUp } from "./close-up.ts";
import { button, html, setAttribute, svg } from "./dom.ts";
import { Overview } from "./overview.ts";

/** Below this, text would be too small to read. */
const LABEL_SCALE = 0.42;
/** Up to this many roots are flagged in a view that is too small to show their shape. */
const FLAGGED_ROOTS = 12;
const ZOOM_STEP = 1.5;
const DIRECTIONS: Readonly<Record<string, Point>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export interface MapEvents {
  pickBoard(board: number): void;
  pickWire?(wire: number): void;
}

/** A sign in the direction `way` from a board, whose point is `gap` from the board's middle. */
function flag(leader: boolean, [dx, dy]: Point, gap: number): SVGElement[] {
  const width = leader ? 96 : 56;
  const [x, y] = [dx * (gap + 16 + width / 2), dy * (gap + 28)];
  const point = `M${dx * gap} ${dy * gap}L${x - 9 * dy} ${y + 9 * dx} ${x + 9 * dy} ${y - 9 * dx}Z`;
  return [
    svg("path", { d: point }),
    svg("rect", { x: x - width / 2, y: y - 12, width, height: 24, rx: 6 }),
    svg("text", { x, y }, leader ? "★ LEADER" : "root"),
  ];
}

export class NetworkMap {
  readonly element: HTMLElement;
  private readonly camera: Camera;
  private readonly clearings: Clearings[];
  private readonly closeUp: CloseUp;
  private readonly overview: Overview;
  private readonly world: SVGGElement;
  private readonly flags = svg("g", { class: "flags" });
  private readonly cursor = svg("circle", { class: "cursor", r: 30 });
  private selected = 0;
  private frame: Frame | undefined;
  private flagged = "";
  private repainting = false;

  constructor(
    private readonly drawing: Drawing,
    private readonly events: MapEvents,
  ) {
    this.clearings = clearingsOf(drawing);
    this.closeUp = new CloseUp(drawing, this.clearings);
    this.overview = new Overview(drawing);
    const style = events.pickWire ? "pickable" : "";
    this.world = svg("g", { class: style }, this.cursor, this.closeUp.element, this.flags);
    const label = "The network. Arrow keys choose a board; plus, minus and zero zoom.";
    const frame = svg("svg", { tabindex: 0, role: "application", "aria-label": label }, this.world);
    this.camera = new Camera(frame, drawing.places, () => this.repaint());
    frame.addEventListener("click", (event) => this.click(event));
    frame.addEventListener("keydown", (event) => this.press(event));
    const zoom = html(
      "div",
      { class: "zoom" },
      button("+", () => this.zoomOnSelected(ZOOM_STEP), "Zoom in"),
      button("−", () => this.zoomOnSelected(1 / ZOOM_STEP), "Zoom out"),
      button("Fit", () => this.camera.fit()),
    );
    const hint = html("p", { class: "hint" }, "Zoom in to read states, heights and names.");
    this.element = html("div", { class: "map" }, this.overview.element, frame, hint, zoom);
  }

  show(frame: Frame): void {
    this.frame = frame;
    this.repaint();
  }

  select(board: number): void {
    this.selected = board;
    this.camera.reveal(this.drawing.places[board]);
    this.repaint();
  }

  private get near(): boolean {
    return this.camera.scale >= LABEL_SCALE;
  }

  /** Once for all the changes that come together. */
  private repaint(): void {
    if (this.repainting) return;
    this.repainting = true;
    queueMicrotask(() => {
      this.repainting = false;
      const { camera, frame, near } = this;
      const [x, y] = camera.project([0, 0]);
      setAttribute(this.world, "transform", `translate(${x} ${y}) scale(${camera.scale})`);
      setAttribute(this.element, "class", near ? "map near" : "map far");
      if (frame) (near ? this.closeUp : this.overview).show(frame, camera);
      this.placeMarks();
    });
  }

  /** Flags and the cursor stay large enough to find, however far out the view is. */
  private placeMarks(): void {
    const { scale } = this.camera;
    const { near } = this;
    const at = (board: number, least: number): string =>
      `translate(${this.drawing.places[board].join(" ")}) scale(${Math.max(1, least / scale)})`;
    setAttribute(this.cursor, "transform", at(this.selected, 0.36));
    const roots = this.frame ? rootsOf(this.frame) : [];
    const stable = this.frame?.stable ?? false;
    const flagged = stable || (!near && roots.length <= FLAGGED_ROOTS) ? roots : [];
    const key = `${stable} ${scale} ${flagged}`;
    if (key === this.flagged) return;
    this.flagged = key;
    this.flags.replaceChildren(
      ...flagged.map((board) =>
        svg(
          "g",
          { class: stable ? "leader" : "root", transform: at(board, near ? 0.7 : 0.85) },
          ...flag(stable, near ? this.clearings[board].flag : [0, -1], near ? 23 : 3),
        ),
      ),
    );
  }

  private zoomOnSelected(factor: number): void {
    this.camera.zoom(factor);
    this.camera.reveal(this.drawing.places[this.selected]);
  }

  private click({ target, clientX, clientY }: MouseEvent): void {
    if (this.camera.dragged) return;
    const { left, top } = this.element.getBoundingClientRect();
    const { board, wire } = this.near
      ? ((target as Element).closest<SVGElement>("[data-board], [data-wire]")?.dataset ?? {})
      : this.overview.pick([clientX - left, clientY - top], this.camera);
    if (board !== undefined) this.events.pickBoard(Number(board));
    else if (wire !== undefined) this.events.pickWire?.(Number(wire));
  }

  private press(event: KeyboardEvent): void {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in DIRECTIONS) this.events.pickBoard(this.nextBoard(DIRECTIONS[key]));
    else if (key === "+" || key === "=") this.zoomOnSelected(ZOOM_STEP);
    else if (key === "-") this.zoomOnSelected(1 / ZOOM_STEP);
    else if (key === "0") this.camera.fit();
    else return;
    event.preventDefault();
  }

  /** The nearest board that way, preferring one straight ahead. */
  private nextBoard([dx, dy]: Point): number {
    const { places } = this.drawing;
    const [fromX, fromY] = places[this.selected];
    const costs = places.map(([x, y]) => {
      const along = (x - fromX) * dx + (y - fromY) * dy;
      const across = Math.abs((x - fromX) * dy - (y - fromY) * dx);
      return along > 0 ? along + 2 * across : Number.POSITIVE_INFINITY;
    });
    const least = Math.min(...costs);
    return Number.isFinite(least) ? costs.indexOf(least) : this.selected;
  }
}
