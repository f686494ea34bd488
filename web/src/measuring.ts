// A measurement that is under way, with dots on its points and on the one that the pointer snaps to.

import type { Place } from "./controls.js";
import { make } from "./dom.js";
import type { Stage } from "./stage.js";
import type { Dimension, Measure } from "./types.js";

/** How far a point snaps, in CSS pixels. */
const REACH = 10;

export class Measuring {
  readonly #ruler: wasm_bindgen.Ruler;
  #snapped: Float64Array | undefined;
  #hovered: Place | undefined;

  constructor(
    readonly kind: Measure,
    private readonly stage: Stage,
    private readonly layer: HTMLElement,
  ) {
    this.#ruler = new stage.engine.Ruler(kind);
  }

  async click(place: Place): Promise<Dimension | undefined> {
    const text = await this.#around(place, (model, seen) => this.#ruler.add(model, seen));
    this.stage.invalidate();
    return text ? JSON.parse(text) : undefined;
  }

  /** The GPU is asked about one place at a time, and then about the latest. */
  async hover(place: Place): Promise<void> {
    const isBusy = this.#hovered;
    this.#hovered = place;
    if (isBusy) return;
    try {
      for (let asked: Place | undefined; asked !== this.#hovered; this.placeDots()) {
        asked = this.#hovered;
        this.#snapped = await this.#around(asked, (model, seen) => model.snap(seen));
      }
    } finally {
      this.#hovered = undefined;
    }
  }

  placeDots(): void {
    const numbers = [...this.#ruler.points(), ...(this.#snapped ?? [])];
    this.layer.replaceChildren();
    for (let start = 0; start < numbers.length; start += 3) {
      const place = this.stage.shown?.model.project(numbers.slice(start, start + 3));
      if (place) this.layer.appendChild(make("i")).style.translate = `${place[0]}px ${place[1]}px`;
    }
  }

  #around<Outcome>(
    [x, y]: Place,
    read: (model: wasm_bindgen.Model, seen: wasm_bindgen.Seen) => Outcome,
  ): Promise<Outcome | undefined> {
    return this.stage.use(async (canvas, shown) => {
      const seen: wasm_bindgen.Seen = await canvas.look_around(shown.model, x, y, REACH);
      const outcome = shown === this.stage.shown ? read(shown.model, seen) : undefined;
      seen.free();
      return outcome;
    });
  }
}
