// An instance of the WebAssembly with its device. It draws when something has changed, and opens a lost device again.

import { asError } from "./dom.js";
import { type Engine, instantiate } from "./engine.js";
import { Shown } from "./shown.js";

const NO_WEBGPU = "This needs WebGPU, which this browser lacks or has turned off.";
const INSECURE = "This needs WebGPU, which browsers allow only over HTTPS, on localhost and in files.";
/** In milliseconds: a picture is refined once it has stood for this long. */
const REST = 150;
/** A device that is lost this often, with no frame finished between, is given up. */
const MOST_LOSSES = 3;

export interface Host {
  element: HTMLCanvasElement;
  /** Before each frame. It returns whether to draw another. */
  prepare(): boolean;
  fail(error: Error): void;
}

export async function expectWebGpu(): Promise<void> {
  const { gpu } = navigator as { gpu?: { requestAdapter(): Promise<unknown> } };
  if (!(await gpu?.requestAdapter())) throw new Error(isSecureContext ? NO_WEBGPU : INSECURE);
}

export class Stage {
  shown: Shown | undefined;
  #canvas: Promise<wasm_bindgen.Canvas> | undefined;
  #drawing: Promise<void> | undefined;
  #isStale = false;
  #isClosed = false;
  #changedAt = 0;
  #losses = 0;

  private constructor(
    readonly engine: Engine,
    readonly rank: number,
    private readonly host: Host,
  ) {}

  static async open(rank: number, host: Host): Promise<Stage> {
    return new Stage(await instantiate(rank), rank, host);
  }

  show(model: wasm_bindgen.Model): Shown {
    this.shown?.retire().free();
    this.shown = new Shown(model, () => this.invalidate());
    this.invalidate();
    return this.shown;
  }

  close(): void {
    this.#isClosed = true;
    this.shown?.retire();
    this.shown = undefined;
    this.#canvas?.then((canvas) => canvas.destroy()).catch(() => {});
  }

  invalidate(): void {
    [this.#isStale, this.#changedAt] = [true, performance.now()];
    this.#drawing ??= this.#drawUntilDone().catch((error: unknown) => {
      this.#drawing = undefined;
      if (!this.#isClosed) this.host.fail(asError(error));
    });
  }

  /** Resolves when the picture is as the model is. */
  async drawn(): Promise<void> {
    while (this.#drawing) await this.#drawing;
  }

  /** Does something with the device and the model, at the element's size. It gives nothing if there is no model. */
  async use<Outcome>(
    job: (canvas: wasm_bindgen.Canvas, shown: Shown) => Outcome | Promise<Outcome>,
  ): Promise<Outcome | undefined> {
    if (!this.shown) return undefined;
    this.#canvas ??= this.#openCanvas();
    const canvas = await this.#canvas;
    if (!this.shown) return undefined;
    this.fit(canvas.largest_side());
    return job(canvas, this.shown);
  }

  /** Gives the model the element's size. Every device can draw 8192 pixels. */
  fit(largest = 8192): void {
    const { clientWidth, clientHeight } = this.host.element;
    if (clientWidth === 0 || clientHeight === 0) return;
    const scale = Math.min(devicePixelRatio, largest / clientWidth, largest / clientHeight);
    const side = (length: number): number => Math.max(Math.round(length * scale), 1);
    this.shown?.model.resize(side(clientWidth), side(clientHeight), scale);
  }

  /** Returns whether there is more to add to the picture. */
  draw(canvas: wasm_bindgen.Canvas, shown: Shown): boolean {
    // Dimensions and axes take after the page's text.
    const [, green = 0] = (getComputedStyle(this.host.element).color.match(/[\d.]+/g) ?? []).map(Number);
    return canvas.draw(shown.model, performance.now() - this.#changedAt > REST, green > 127);
  }

  #openCanvas(): Promise<wasm_bindgen.Canvas> {
    // Both are called from within the WebAssembly, which they must not enter again.
    const onLost = (message: string): void => queueMicrotask(() => this.#recover(message));
    const onError = (message: string): void => queueMicrotask(() => this.host.fail(new Error(message)));
    const opening = this.engine.Canvas.open(this.host.element, onLost, onError);
    opening.catch(() => {
      this.#canvas = undefined;
    });
    return opening;
  }

  #recover(message: string): void {
    if (this.#isClosed) return;
    // The old one is left to the collector, as a frame may still be waiting for it.
    this.#canvas = undefined;
    if (++this.#losses < MOST_LOSSES) this.invalidate();
    else this.host.fail(new Error(`the GPU keeps failing: ${message}`));
  }

  async #drawUntilDone(): Promise<void> {
    do {
      await new Promise(requestAnimationFrame);
      await this.use(async (canvas, shown) => {
        const [device, isMoving] = [this.#canvas, this.host.prepare()];
        this.#isStale = false;
        if (this.host.element.clientWidth === 0 || this.host.element.clientHeight === 0) return;
        let failure: Error | undefined;
        try {
          this.#isStale = this.draw(canvas, shown) || isMoving;
        } catch (error) {
          failure = asError(error);
        }
        // A slow GPU would otherwise fall ever farther behind the pointer. By then, a device that is lost has said so.
        await canvas.idle();
        await new Promise((resolve) => setTimeout(resolve));
        if (device !== this.#canvas) return;
        if (failure) throw failure;
        this.#losses = 0;
        if (!this.#isClosed && canvas.is_outgrown()) this.#isStale = true;
      });
    } while (this.#isStale && this.shown);
    this.#drawing = undefined;
  }
}
