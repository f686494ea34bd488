// What stands behind the element: its parts on the page, its loads, and its life.

import { Controls, type Place } from "./controls.js";
import { asError, attachShadow, make } from "./dom.js";
import { Loading } from "./loading.js";
import { Measuring } from "./measuring.js";
import type { Shown } from "./shown.js";
import type { Folder } from "./sources.js";
import { expectWebGpu, type Host, Stage } from "./stage.js";
import type { Hit, LoadOptions, Measure } from "./types.js";
import css from "./viewer.css";

export class Session implements Host {
  readonly element = make("canvas", { tabIndex: 0, role: "application", ariaLabel: "3D view: arrow keys turn it" });
  readonly #dots = make("div", { className: "dots" });
  readonly #progress = make("progress", { hidden: true });
  readonly #message = make("p", { hidden: true, role: "alert" });
  stage: Stage | undefined;
  measuring: Measuring | undefined;
  time = 0;
  /** When the last frame was drawn, while clips play. */
  playedAt: number | undefined;
  #last: { folder: Promise<Folder>; options: LoadOptions } | undefined;
  #loading = new AbortController();
  #watching: AbortController | undefined;

  constructor(private readonly host: HTMLElement) {
    attachShadow(host, css, this.element, this.#dots, this.#progress, this.#message);
    this.#message.part = "message";
    this.#progress.part = "progress";
    new Controls(this.element, {
      move: (edit) => this.#move(edit),
      // Only a guess at what to turn about.
      pick: (place) => this.pick(place).catch(() => null),
      click: (place) => this.#click(place).catch((error: unknown) => this.fail(asError(error))),
      hover: (place) => this.measuring?.hover(place).catch(() => {}),
    });
  }

  get shown(): Shown {
    if (!this.stage?.shown) throw new Error("no model is shown yet: wait for the event load");
    return this.stage.shown;
  }

  connect(): void {
    if (this.#watching) return;
    this.#watching = new AbortController();
    const { signal } = this.#watching;
    const sizes = new ResizeObserver(() => this.stage?.invalidate());
    sizes.observe(this.element);
    signal.addEventListener("abort", () => sizes.disconnect());
    const watchRatio = (): void => {
      const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
      query.addEventListener("change", watchRatio, { once: true, signal });
      this.stage?.invalidate();
    };
    watchRatio();
    if (!this.#last) expectWebGpu().catch((error: Error) => this.#last || this.fail(error));
    else if (this.#loading.signal.aborted) this.load(this.#last.folder, this.#last.options).catch(() => {});
  }

  /** Gives back the device and all memory, but for where the model came from. */
  disconnect(): void {
    this.#watching?.abort();
    this.#watching = undefined;
    this.#close();
  }

  clear(): void {
    this.#last = undefined;
    this.#message.hidden = true;
    this.#close();
  }

  #close(): void {
    this.#loading.abort();
    this.#progress.hidden = true;
    this.measure(null);
    this.stage?.close();
    this.stage = undefined;
    // The canvas would keep its device, and through that the WebAssembly's memory.
    (this.element.getContext("webgpu") as { unconfigure(): void } | null)?.unconfigure();
    this.element.width = this.element.height = 1;
  }

  /** The model before stays until this one is whole. */
  async load(folder: Promise<Folder>, options: LoadOptions): Promise<void> {
    this.#loading.abort();
    this.#loading = new AbortController();
    const [{ signal }, before] = [this.#loading, this.#last];
    this.#last = { folder, options };
    this.#message.hidden = true;
    this.#progress.hidden = options.keepCamera ?? false;
    this.#progress.removeAttribute("value");
    try {
      const files = { ...(await folder), ...(options.main && { mains: [options.main] }) };
      await expectWebGpu();
      const loading = new Loading(files, signal, (loaded, total) => this.#report(loaded, total));
      let [stage] = await Promise.all([this.stage ?? Stage.open(0, this), loading.begin()]);
      let model = await loading.into(stage.engine);
      while (!model) {
        stage = await Stage.open(stage.rank + 1, this);
        model = await loading.into(stage.engine);
      }
      if (signal.aborted) model.free();
      signal.throwIfAborted();
      this.#show(stage, model, options);
      await stage.use(() => {});
      signal.throwIfAborted();
    } catch (error) {
      signal.throwIfAborted();
      if (this.stage?.shown) this.#last = before;
      this.fail(asError(error));
      throw error;
    } finally {
      if (!signal.aborted) this.#progress.hidden = true;
    }
    this.host.dispatchEvent(new Event("load"));
  }

  #show(stage: Stage, model: wasm_bindgen.Model, { keepCamera }: LoadOptions): void {
    const [camera, kind] = [keepCamera && this.stage?.shown?.model.camera(), this.measuring?.kind];
    if (stage !== this.stage) this.stage?.close();
    [this.stage, this.time, this.playedAt] = [stage, 0, undefined];
    const shown = stage.show(model);
    stage.fit();
    if (camera) shown.setCamera(JSON.parse(camera));
    this.measure(kind ?? null);
  }

  #report(loaded: number, total: number): void {
    if (loaded < total) this.#progress.value = loaded / total;
    else this.#progress.removeAttribute("value");
    this.host.dispatchEvent(new ProgressEvent("progress", { lengthComputable: true, loaded, total }));
  }

  fail(error: Error): void {
    // After a trap, nothing in the instance can be trusted.
    const isFatal = error instanceof WebAssembly.RuntimeError;
    if (isFatal) this.clear();
    const message = isFatal ? `Scumble stopped, most likely for lack of memory (${error.message})` : error.message;
    [this.#message.textContent, this.#message.hidden] = [message, false];
    this.host.dispatchEvent(new ErrorEvent("error", { message, error }));
  }

  prepare(): boolean {
    if (this.playedAt !== undefined) {
      const [now, { duration }] = [performance.now(), this.shown.facts];
      [this.time, this.playedAt] = [(this.time + (now - this.playedAt) / 1000) % duration, now];
      this.shown.change((model) => model.pose(this.time));
    }
    this.measuring?.placeDots();
    return this.playedAt !== undefined;
  }

  measure(kind: Measure | null): void {
    this.measuring = kind && this.stage ? new Measuring(kind, this.stage, this.#dots) : undefined;
    this.element.style.cursor = this.measuring ? "crosshair" : "";
    this.#dots.replaceChildren();
  }

  async pick([x, y]: Place, radius = 0): Promise<Hit | null> {
    const hit = this.stage?.use(async (canvas, shown) => shown.hit(await canvas.pick(shown.model, x, y, radius)));
    return (await hit) ?? null;
  }

  #move(edit: (model: wasm_bindgen.Model) => void): void {
    if (!this.stage?.shown) return;
    this.#message.hidden = true;
    this.stage.shown.change(edit);
    this.host.dispatchEvent(new Event("navigate"));
  }

  async #click(place: Place): Promise<void> {
    if (!this.stage?.shown) return;
    this.#message.hidden = true;
    // Thin lines and points are hard to hit exactly.
    const [type, detail] = this.measuring
      ? ["measure", await this.measuring.click(place)]
      : ["pick", (await this.pick(place)) ?? (await this.pick(place, 4))];
    if (detail !== undefined) this.host.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
