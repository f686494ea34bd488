// `<scumble-app>`: the viewer with a toolbar and a tree, for the demo page and for exported pages. It uses only the public API.

import { attachShadow, make } from "../dom.js";
import { unpack } from "../packed.js";
import type { Measure, SceneNode, Side } from "../types.js";
import css from "./app.css";
import { Cutter } from "./cutter.js";
import { Tree } from "./tree.js";
import { button, menu } from "./widgets.js";

const SIDES = ["Front", "Back", "Left", "Right", "Top", "Bottom", "Isometric"];
const STYLES = { plain: "Shaded", shaded: "With edges", "hidden-line": "Hidden line", "x-ray": "X-ray" };
const MEASURES = { none: "Select", distance: "Distance", angle: "Angle", diameter: "Diameter" };
const HINTS: Record<Measure, string> = {
  distance: "Click two points.",
  angle: "Click a point, the corner, and another point.",
  diameter: "Click a round edge, or three points on a circle.",
};

/** What `Export::save_page` writes. */
interface Embedded {
  title: string;
  main: string;
  files: Record<string, string>;
}

export class ScumbleApp extends HTMLElement {
  readonly viewer = make("scumble-viewer");
  readonly #tree = new Tree(
    (node) => this.#select(node),
    (node, visible) => {
      node.visible = visible;
    },
  );
  readonly #cutter = new Cutter(this.viewer);
  readonly #status = make("output");
  readonly #facts = make("dl");
  readonly #warnings = make("details", { hidden: true });
  readonly #panel = make("aside", {}, this.#tree.element, this.#facts, this.#warnings);
  readonly #views = menu("View", {}, (value) => this.#look(value));
  readonly #style = menu("Style", STYLES, (style) =>
    this.viewer.configure({ drawing: style !== "plain" && { style } }),
  );
  readonly #measure = menu("Tool", MEASURES, (kind) => this.#useTool(kind === "none" ? null : (kind as Measure)));
  readonly #clear = button("Clear", () => {
    this.viewer.configure({ dimensions: [] });
    this.#refresh();
  });
  readonly #play = button("Play", () => this.#togglePlay());
  readonly #isolate = button("Isolate", () => this.#isolateSelection());
  readonly #hide = button("Hide", () => this.#hideSelection());
  readonly #showAll = button("Show all", () => this.#showEverything());
  readonly #tools = make("fieldset", { disabled: true });

  constructor() {
    super();
    const { viewer } = this;
    const toggleTree = button("Tree", () => this.#panel.toggleAttribute("hidden"));
    const fit = button("Fit", () => viewer.frame(viewer.selection));
    this.#tools.append(toggleTree, fit, this.#views, this.#style, this.#isolate, this.#hide, this.#showAll);
    this.#tools.append(this.#cutter.element, this.#measure, this.#clear, this.#play);
    const header = make("header", {}, ...this.#opener("Open", false), ...this.#opener("Folder", true), this.#tools);
    attachShadow(this, css, header, make("main", {}, this.#panel, make("section", {}, viewer, this.#status)));
    this.#panel.hidden = matchMedia("(max-width: 640px)").matches;
    this.#clear.hidden = this.#play.hidden = true;
    viewer.addEventListener("load", () => this.#reset());
    viewer.addEventListener("pick", ({ detail: hit }) => {
      this.#select(hit?.node);
      const value = hit?.value == null ? "" : `, value ${shortened(hit.value)}`;
      if (hit) this.#status.value += ` at ${hit.position.map(shortened).join(", ")}${value}`;
    });
    viewer.addEventListener("measure", ({ detail }) => {
      this.#status.value = detail.text;
      this.#refresh();
    });
  }

  protected async connectedCallback(): Promise<void> {
    const script = this.querySelector("script[type='application/json']");
    if (!script) return;
    script.remove();
    const { title, main, files }: Embedded = JSON.parse(script.textContent);
    document.title = title;
    const entries = Object.entries(files).map(async ([name, text]) => [name, await unpack(text)]);
    await this.viewer.load(Object.fromEntries(await Promise.all(entries)), { main }).catch(() => {});
  }

  #opener(label: string, webkitdirectory: boolean): HTMLElement[] {
    const input = make("input", { type: "file", hidden: true, multiple: true, webkitdirectory });
    input.onchange = () => {
      // The viewer shows a failure.
      if (input.files?.length) this.viewer.load([...input.files]).catch(() => {});
      input.value = "";
    };
    return [button(label, () => input.click()), input];
  }

  #reset(): void {
    const { roots, cameras, savedViews, warnings, duration } = this.viewer;
    this.#tree.show(roots);
    this.#views.replaceChildren(
      make("option", { value: "", hidden: true }, "View"),
      ...SIDES.map((side) => new Option(side, `side ${side.toLowerCase()}`)),
      ...cameras.map((name, index) => new Option(name ?? `Camera ${index + 1}`, `camera ${index}`)),
      ...savedViews.map((name, index) => new Option(name, `saved ${index}`)),
    );
    const summary = make("summary", {}, `${warnings.length} ${warnings.length === 1 ? "warning" : "warnings"}`);
    this.#warnings.replaceChildren(summary, ...warnings.map((warning) => make("p", {}, warning)));
    [this.#warnings.hidden, this.#play.hidden, this.#tools.disabled] = [warnings.length === 0, duration === 0, false];
    [this.#style.value, this.#play.textContent] = ["plain", "Play"];
    this.#cutter.reset();
    this.#select(undefined);
    this.#status.value = "Drag to turn, scroll or pinch to zoom, or drop a file here.";
  }

  #refresh(): void {
    this.#isolate.disabled = this.#hide.disabled = this.viewer.selection.length === 0;
    this.#clear.hidden = this.viewer.dimensions.length === 0;
    this.#tree.refresh();
  }

  #select(node: SceneNode | undefined): void {
    this.viewer.selection = node ? [node] : [];
    this.#tree.select(node);
    this.#status.value = node ? (node.name ?? node.kind) : "";
    const text = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
    const facts = Object.entries(node?.metadata ?? {});
    this.#facts.replaceChildren(...facts.flatMap(([key, value]) => [make("dt", {}, key), make("dd", {}, text(value))]));
    this.#refresh();
  }

  #look(choice: string): void {
    const [kind, which] = choice.split(" ");
    this.#views.value = "";
    if (kind === "side") this.viewer.lookFrom(which as Side);
    if (kind === "camera") this.viewer.useCamera(Number(which));
    if (kind === "saved") {
      this.viewer.useSavedView(Number(which));
      this.#cutter.reset();
      this.#refresh();
    }
  }

  #useTool(kind: Measure | null): void {
    this.viewer.measuring = kind;
    this.#status.value = kind ? HINTS[kind] : "";
  }

  #togglePlay(): void {
    this.viewer.playing = !this.viewer.playing;
    this.#play.textContent = this.viewer.playing ? "Pause" : "Play";
  }

  #isolateSelection(): void {
    this.viewer.isolated = this.viewer.selection;
    this.viewer.frame();
    this.#select(undefined);
  }

  #hideSelection(): void {
    for (const node of this.viewer.selection) node.visible = false;
    this.#select(undefined);
  }

  #showEverything(): void {
    const waiting = [...this.viewer.roots];
    for (const node of waiting) {
      if (!node.visible) node.visible = true;
      for (const child of node.children) waiting.push(child);
    }
    this.viewer.isolated = null;
    this.#refresh();
  }
}

function shortened(value: number): number {
  return Number(value.toPrecision(Math.abs(value) < 1e4 ? 5 : 10));
}
