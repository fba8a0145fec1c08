/** The map with its text, as SVG. Only what is in view is in the document. */
import type { Drawing, Frame } from "../model.ts";
import type { Camera } from "./camera.ts";
import type { Clearings } from "./clearings.ts";
import { setAttribute, svg } from "./dom.ts";
import { Glyph } from "./glyph.ts";

/** Pixels outside the frame from which a board's labels may reach in. */
const BEYOND = 60;

/** Wires between the same two boards lie side by side. */
function wireElements({ names, wires, places }: Drawing): SVGGElement[] {
  const drawn = new Map<string, number>();
  return wires.map((ends, wire) => {
    const [a, b] = [Math.min(...ends), Math.max(...ends)];
    const twins = drawn.get(`${a} ${b}`) ?? 0;
    drawn.set(`${a} ${b}`, twins + 1);
    const [dx, dy] = [0, 1].map((axis) => places[b][axis] - places[a][axis]);
    const aside = (14 * Math.ceil(twins / 2) * (-1) ** twins) / (Math.hypot(dx, dy) || 1);
    const [x, y] = [places[a][0] - dy * aside, places[a][1] + dx * aside];
    const d = `M${x} ${y}l${dx} ${dy}`;
    return svg(
      "g",
      { "data-wire": wire },
      svg("title", {}, `${names[a]} – ${names[b]}`),
      svg("path", { class: "reach", d }),
      svg("path", { class: "line", d }),
      svg("path", { class: "cross", d: `M${x + dx / 2 - 8} ${y + dy / 2 - 8}l16 16m0-16-16 16` }),
    );
  });
}

function place(layer: Element, element: Element, wanted: boolean): void {
  if (!wanted) element.remove();
  else if (!element.parentNode) layer.append(element);
}

export class CloseUp {
  readonly element: SVGGElement;
  private readonly layers = { wires: svg("g"), arrows: svg("g"), boards: svg("g") };
  private readonly glyphs: Glyph[];
  private readonly wires: SVGGElement[];

  constructor(
    private readonly drawing: Drawing,
    clearings: readonly Clearings[],
  ) {
    this.glyphs = drawing.names.map((name, v) => new Glyph(v, name, drawing.places, clearings[v]));
    this.wires = wireElements(drawing);
    this.element = svg("g", { class: "close-up" }, ...Object.values(this.layers));
  }

  show(frame: Frame, camera: Camera): void {
    const { places, wires } = this.drawing;
    const cut = new Set(frame.cut);
    const near = new Set([...places.keys()].filter((v) => camera.sees([places[v]], BEYOND)));
    for (const [wire, ends] of wires.entries()) {
      const seen = camera.sees([places[ends[0]], places[ends[1]]], BEYOND);
      place(this.layers.wires, this.wires[wire], seen);
      if (!seen) continue;
      for (const board of ends) near.add(board);
      const dead = ends.some((board) => frame.boards[board] === "off");
      setAttribute(this.wires[wire], "class", cut.has(wire) ? "cut" : dead ? "dead" : "");
    }
    for (const [board, glyph] of this.glyphs.entries()) {
      place(this.layers.arrows, glyph.arrow, near.has(board));
      place(this.layers.boards, glyph.element, near.has(board));
      if (near.has(board)) glyph.show(frame.boards[board]);
    }
  }
}
