// Moving the camera by mouse, touch and keys. Places are in CSS pixels.

import type { Hit } from "./types.js";

export type Place = readonly [x: number, y: number];

export interface Controlled {
  /** Changes the camera, if there is a model. */
  move(edit: (model: wasm_bindgen.Model) => void): void;
  pick(place: Place): Promise<Hit | null>;
  click(place: Place): void;
  hover(place: Place): void;
}

const RADIANS_A_PIXEL = 0.008;
/** A press that moves farther is no click. */
const SLOP = { mouse: 3, finger: 10 };
const ARROWS: Record<string, Place> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS: Record<string, number> = { "+": 1.25, "=": 1.25, "-": 0.8 };

export class Controls {
  readonly #pointers = new Map<number, Place>();
  /** Where a press began, until it has become a drag. */
  #press: Place | undefined;
  /** What a gesture is about: the surface under its start, once the GPU has told. */
  #anchor: { point?: number[] } = {};
  #wheel = { at: 0, place: [0, 0] as Place };

  constructor(
    private readonly element: HTMLElement,
    private readonly target: Controlled,
  ) {
    element.addEventListener("pointerdown", (event) => this.#down(event));
    element.addEventListener("pointermove", (event) => this.#drag(event));
    element.addEventListener("pointerup", (event) => this.#up(event));
    element.addEventListener("pointercancel", (event) => this.#up(event));
    element.addEventListener("wheel", (event) => this.#scroll(event), { passive: false });
    element.addEventListener("keydown", (event) => this.#key(event));
    element.addEventListener("contextmenu", consume);
  }

  #anchorAt(place: Place): void {
    const anchor: { point?: number[] } = {};
    this.#anchor = anchor;
    this.target.pick(place).then((hit) => {
      if (hit) anchor.point = [...hit.position];
    });
  }

  #about(model: wasm_bindgen.Model, place: Place): number[] | Float64Array {
    return this.#anchor.point ?? model.point_at(...place);
  }

  get #middle(): Place {
    return [this.element.clientWidth / 2, this.element.clientHeight / 2];
  }

  #down(event: PointerEvent): void {
    const place = placeOf(event);
    this.element.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, place);
    this.#press = this.#pointers.size === 1 ? place : undefined;
    this.#anchorAt(spread(this.#pointers).middle);
  }

  #drag(event: PointerEvent): void {
    const place = placeOf(event);
    if (!this.#pointers.has(event.pointerId)) {
      this.target.hover(place);
      return;
    }
    if (this.#press && distance(place, this.#press) <= SLOP[event.pointerType === "mouse" ? "mouse" : "finger"]) return;
    this.#press = undefined;
    const before = spread(this.#pointers);
    const { middle, width } = spread(this.#pointers.set(event.pointerId, place));
    const [right, down] = [middle[0] - before.middle[0], middle[1] - before.middle[1]];
    this.target.move((model) => {
      if (this.#pointers.size === 1 && event.buttons === 1 && !event.shiftKey) {
        model.rotate(this.#about(model, this.#middle), right * RADIANS_A_PIXEL, down * RADIANS_A_PIXEL);
        return;
      }
      model.pan(this.#about(model, middle), right, down);
      if (width > 0 && before.width > 0) model.zoom(this.#about(model, middle), width / before.width);
    });
  }

  #up(event: PointerEvent): void {
    if (this.#press && event.type === "pointerup" && event.button === 0) this.target.click(this.#press);
    this.#pointers.delete(event.pointerId);
    this.#press = undefined;
  }

  #scroll(event: WheelEvent): void {
    consume(event);
    const place = placeOf(event);
    if (event.timeStamp - this.#wheel.at > 300 || distance(place, this.#wheel.place) > SLOP.mouse)
      this.#anchorAt(place);
    this.#wheel = { at: event.timeStamp, place };
    // A pinch on a touchpad comes as small steps with Ctrl.
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33) * (event.ctrlKey ? 5 : 1);
    const factor = Math.exp(Math.max(-0.5, Math.min(0.5, -pixels * 0.0015)));
    this.target.move((model) => model.zoom(this.#about(model, place), factor));
  }

  #key(event: KeyboardEvent): void {
    const [arrow, zoom, frames] = [ARROWS[event.key], ZOOMS[event.key], ["f", "Home"].includes(event.key)];
    if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || zoom || frames)) return;
    consume(event);
    this.target.move((model) => {
      const point = model.point_at(...this.#middle);
      if (zoom) model.zoom(point, zoom);
      else if (!arrow) model.frame([]);
      else if (event.shiftKey) model.pan(point, arrow[0] * 20, arrow[1] * 20);
      else model.rotate(point, (arrow[0] * Math.PI) / 24, (arrow[1] * Math.PI) / 24);
    });
  }
}

function consume(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

function placeOf(event: MouseEvent): Place {
  return [event.offsetX, event.offsetY];
}

function distance(a: Place, b: Place): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/** Of the first two pointers. */
function spread(pointers: Map<number, Place>): { middle: Place; width: number } {
  const [a = [0, 0] as const, b = a] = pointers.values();
  return { middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], width: distance(a, b) };
}
