// One section along an axis, with a slider.

import { make } from "../dom.js";
import type { Vector } from "../types.js";
import type { ScumbleViewer } from "../viewer.js";
import { button, menu } from "./widgets.js";

export class Cutter {
  readonly #axis = menu("Section", { none: "No section", x: "Cut X", y: "Cut Y", z: "Cut Z" }, () => this.#begin());
  readonly #slider = make("input", {
    type: "range",
    min: "0",
    max: "1",
    step: "0.001",
    ariaLabel: "Section's position",
  });
  readonly #details = make(
    "span",
    { hidden: true },
    this.#slider,
    button("Flip", () => this.#cut(-this.#sign)),
  );
  readonly element = make("span", {}, this.#axis, this.#details);
  #sign = 1;

  constructor(private readonly viewer: ScumbleViewer) {
    this.#slider.oninput = () => this.#cut(this.#sign);
  }

  /** Shows that the sections are the file's own. */
  reset(): void {
    this.#axis.querySelector("[value=own]")?.remove();
    const hasOwn = this.viewer.sections.length > 0;
    if (hasOwn) this.#axis.append(make("option", { value: "own", disabled: true }, "Cut as saved"));
    [this.#axis.value, this.#details.hidden] = [hasOwn ? "own" : "none", true];
  }

  get #index(): number {
    return ["x", "y", "z"].indexOf(this.#axis.value);
  }

  /** Through the middle, and open towards the camera. */
  #begin(): void {
    const { eye, target } = this.viewer.camera;
    [this.#slider.value, this.#details.hidden] = ["0.5", this.#index < 0];
    this.#cut((eye[this.#index] ?? 0) >= (target[this.#index] ?? 0) ? 1 : -1);
  }

  #cut(sign: number): void {
    const [index, { bounds }] = [this.#index, this.viewer];
    const along = (length: number): Vector => [
      index === 0 ? length : 0,
      index === 1 ? length : 0,
      index === 2 ? length : 0,
    ];
    const [low = 0, high = 0] = [bounds?.min[index], bounds?.max[index]];
    const point = along(low + (high - low) * this.#slider.valueAsNumber);
    this.#sign = sign;
    this.viewer.sections = index < 0 ? [] : [{ point, normal: along(sign), capped: true }];
  }
}
