/** The replay's scrubber and buttons. A position is an index into the entries. */
import type { Entry } from "../recording.ts";
import { button, html, setText } from "./dom.ts";

export class Timeline {
  readonly scrubber: HTMLInputElement;
  readonly buttons: HTMLElement[];
  private readonly play = button("Play", () => (this.playing ? this.pause() : this.resume()));
  private position = 0;
  private playing = 0;

  constructor(
    private readonly entries: readonly Entry[],
    private readonly onMove: (position: number, playing: boolean) => void,
  ) {
    const max = entries.length - 1;
    this.scrubber = html("input", {
      type: "range",
      class: "scrubber",
      "aria-label": "Moment",
      max,
    });
    this.scrubber.addEventListener("input", () => this.go(this.scrubber.valueAsNumber));
    const isEvent = (at: number): boolean => !("board" in entries[at]);
    this.buttons = [
      button("‹‹ Event", () => this.seek(-1, isEvent), "Previous fault or scenario step"),
      button("‹ Back", () => this.go(this.position - 1), "Step back"),
      this.play,
      button("Forward ›", () => this.go(this.position + 1), "Step forward"),
      button("Event ››", () => this.seek(1, isEvent), "Next fault or scenario step"),
    ];
    document.addEventListener("keydown", (event) => {
      // The map, the list of boards and the scrubber have their own use for the arrows.
      const taken = (event.target as Element).closest("svg, select, input");
      if (taken || event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.key === "ArrowLeft") this.go(this.position - 1);
      if (event.key === "ArrowRight") this.go(this.position + 1);
    });
  }

  go(position: number): void {
    this.pause();
    this.move(position);
  }

  private move(position: number): void {
    this.position = Math.max(0, Math.min(this.entries.length - 1, position));
    this.scrubber.valueAsNumber = this.position;
    this.onMove(this.position, this.playing !== 0);
  }

  private seek(way: 1 | -1, wanted: (position: number) => boolean): void {
    let at = this.position + way;
    while (at in this.entries && !wanted(at)) at += way;
    this.go(at);
  }

  private pause(): void {
    cancelAnimationFrame(this.playing);
    this.playing = 0;
    setText(this.play, "Play");
  }

  /** At the speed at which it was recorded. */
  private resume(): void {
    const { entries } = this;
    if (this.position === entries.length - 1) this.move(0);
    const offset = entries[this.position].t - performance.now();
    const tick = (): void => {
      let at = this.position;
      while (entries[at + 1]?.t <= performance.now() + offset) at++;
      if (at !== this.position) this.move(at);
      if (at === entries.length - 1) this.pause();
      else this.playing = requestAnimationFrame(tick);
    };
    setText(this.play, "Pause");
    tick();
  }
}
