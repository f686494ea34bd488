import { Session } from "./session.js";
import { folderOf } from "./sources.js";
import type {
  Camera,
  Dimension,
  Hit,
  LoadOptions,
  Measure,
  SceneNode,
  Section,
  Side,
  Source,
  Vector,
  ViewerEventMap,
} from "./types.js";

/**
 * `<scumble-viewer src="model.glb">`. Places on it are in CSS pixels from its top left corner.
 *
 * All that is about the model throws before the event `load`.
 */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: The interface only narrows methods that it inherits.
export class ScumbleViewer extends HTMLElement {
  static readonly observedAttributes: readonly string[] = ["src", "allow"];
  readonly #session = new Session(this);
  #hasNewAttributes = false;

  constructor() {
    super();
    const takes = (event: DragEvent): event is DragEvent & { dataTransfer: DataTransfer } =>
      !this.hasAttribute("no-drop") && (event.dataTransfer?.types.includes("Files") ?? false);
    this.addEventListener("dragover", (event) => takes(event) && event.preventDefault());
    this.addEventListener("drop", (event) => {
      if (!takes(event)) return;
      event.preventDefault();
      this.load(event.dataTransfer).catch(() => {});
    });
  }

  protected connectedCallback(): void {
    this.#session.connect();
    queueMicrotask(() => this.#followAttributes());
  }

  protected disconnectedCallback(): void {
    // One that is only moved is back by then.
    queueMicrotask(() => this.isConnected || this.#session.disconnect());
  }

  protected attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    this.#hasNewAttributes ||= before !== now && (name === "src" || this.src !== "");
    queueMicrotask(() => this.#followAttributes());
  }

  #followAttributes(): void {
    if (!this.#hasNewAttributes || !this.isConnected) return;
    this.#hasNewAttributes = false;
    // The event `error` tells of a failure.
    if (this.src) this.load(this.src).catch(() => {});
    else this.#session.clear();
  }

  /** The model's URL. */
  get src(): string {
    return this.getAttribute("src") ?? "";
  }

  set src(url: string) {
    this.setAttribute("src", url);
  }

  /** Folders that the model may fetch from besides its own, relative to its URL and with spaces between. */
  get allow(): string {
    return this.getAttribute("allow") ?? "";
  }

  set allow(folders: string) {
    this.setAttribute("allow", folders);
  }

  /** Replaces the model, whole or not at all. It fails with an `AbortError` if another load or removal overtakes it. */
  load(source: Source, options: LoadOptions = {}): Promise<void> {
    this.#hasNewAttributes = false;
    return this.#session.load(folderOf(source, this.allow), options);
  }

  get loaded(): boolean {
    return this.#session.stage?.shown !== undefined;
  }

  /** What was left out of the files, and why. */
  get warnings(): readonly string[] {
    return this.#session.shown.facts.warnings;
  }

  /** One node for each file that was opened. */
  get roots(): readonly SceneNode[] {
    return this.#session.shown.children();
  }

  /** The first node with this name. */
  find(name: string): SceneNode | null {
    const index = this.#session.shown.model.find(name);
    return index === undefined ? null : this.#session.shown.node(index);
  }

  /** The lowest and the highest corner of the box around all that shows. */
  get bounds(): { min: Vector; max: Vector } | null {
    const numbers = this.#session.shown.model.bounds();
    const corner = (start: number): Vector => [...(numbers ?? []).slice(start, start + 3)] as [number, number, number];
    return numbers ? { min: corner(0), max: corner(3) } : null;
  }

  /** The nodes that are outlined. */
  get selection(): readonly SceneNode[] {
    return this.#session.shown.selection;
  }

  set selection(nodes: readonly SceneNode[]) {
    const { shown } = this.#session;
    shown.change((model) => model.select(shown.indices(nodes)));
    shown.selection = [...nodes];
  }

  /** If there are any, only these nodes show, with what is below them. */
  get isolated(): readonly SceneNode[] | null {
    const { shown } = this.#session;
    return shown.state.isolated?.map((index) => shown.node(index)) ?? null;
  }

  set isolated(nodes: readonly SceneNode[] | null) {
    const { shown } = this.#session;
    shown.change((model) => model.isolate(nodes && shown.indices(nodes)));
  }

  get sections(): readonly Section[] {
    return this.#session.shown.state.sections;
  }

  set sections(sections: readonly Section[]) {
    this.configure({ sections });
  }

  /** Changes the settings that it names, all or none. They are the keys of `view` in a scene file. */
  configure(view: Readonly<Record<string, unknown>>): void {
    this.#session.shown.change((model) => model.configure(JSON.stringify(view)));
  }

  /** In sRGB hex. The page shows through one that is not opaque, as it does by default. */
  get background(): string {
    return this.#session.shown.state.background;
  }

  set background(color: string) {
    this.#session.shown.change((model) => model.set_background(color));
  }

  get camera(): Camera {
    return JSON.parse(this.#session.shown.model.camera());
  }

  set camera(camera: Camera) {
    this.#session.shown.setCamera(camera);
  }

  /** The names of the files' cameras. */
  get cameras(): readonly (string | null)[] {
    return this.#session.shown.facts.cameras;
  }

  /** Takes a place in `cameras`. */
  useCamera(index: number): void {
    this.#session.shown.change((model) => model.use_camera(index));
  }

  /** The names of the files' saved views. */
  get savedViews(): readonly string[] {
    return this.#session.shown.facts.savedViews;
  }

  /** Takes a place in `savedViews`. */
  useSavedView(index: number): void {
    this.#session.shown.change((model) => model.use_saved_view(index));
  }

  lookFrom(side: Side): void {
    this.#session.shown.change((model) => model.look_from(side));
  }

  /** Moves the camera so that these nodes, or else all that shows, fill the picture. */
  frame(nodes: readonly SceneNode[] = []): void {
    const { shown } = this.#session;
    shown.change((model) => model.frame(shown.indices(nodes)));
  }

  /** The surface at a place, or the best one within `radius` of it. */
  pick(x: number, y: number, radius = 0): Promise<Hit | null> {
    return this.#session.pick([x, y], radius);
  }

  /** While it is set, clicks measure instead of picking. */
  get measuring(): Measure | null {
    return this.#session.measuring?.kind ?? null;
  }

  set measuring(kind: Measure | null) {
    this.#session.shown.change(() => this.#session.measure(kind));
  }

  /** `configure({ dimensions: [] })` removes them. */
  get dimensions(): readonly Dimension[] {
    return this.#session.shown.state.dimensions;
  }

  /** That of the model's clips in seconds; 0 if nothing moves. */
  get duration(): number {
    return this.#session.shown.facts.duration;
  }

  get time(): number {
    return this.#session.time;
  }

  set time(seconds: number) {
    this.#session.shown.change((model) => model.pose(seconds));
    this.#session.time = seconds;
  }

  get playing(): boolean {
    return this.#session.playedAt !== undefined;
  }

  set playing(playing: boolean) {
    this.#session.playedAt = playing && this.duration > 0 ? performance.now() : undefined;
    this.#session.stage?.invalidate();
  }

  /** Resolves when the picture shows every change, and nothing plays. */
  async drawn(): Promise<void> {
    await this.#session.stage?.drawn();
  }

  /** The picture as a PNG, in the screen's pixels. */
  async toBlob(): Promise<Blob> {
    const { stage, element } = this.#session;
    if (!this.playing) await this.drawn();
    const blob = await stage?.use((canvas, shown) => {
      // A canvas can be read only in the task that has drawn on it.
      stage.draw(canvas, shown);
      return new Promise<Blob | null>((resolve) => element.toBlob(resolve));
    });
    if (!blob) throw new Error("there is no picture");
    return blob;
  }
}

export interface ScumbleViewer {
  addEventListener<Type extends keyof ViewerEventMap>(
    type: Type,
    listener: (this: ScumbleViewer, event: ViewerEventMap[Type]) => unknown,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject,
    options?: boolean | AddEventListenerOptions,
  ): void;
  removeEventListener<Type extends keyof ViewerEventMap>(
    type: Type,
    listener: (this: ScumbleViewer, event: ViewerEventMap[Type]) => unknown,
    options?: boolean | EventListenerOptions,
  ): void;
  removeEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject,
    options?: boolean | EventListenerOptions,
  ): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "scumble-viewer": ScumbleViewer;
  }
}
