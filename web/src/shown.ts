// A loaded model, and its nodes as objects.

import type { Camera, Dimension, Hit, SceneNode, Section, Vector } from "./types.js";

export interface Facts {
  warnings: string[];
  cameras: (string | null)[];
  savedViews: string[];
  duration: number;
  up: Vector;
}

interface State {
  sections: Section[];
  dimensions: Dimension[];
  background: string;
  isolated: number[] | null;
}

type Description = Omit<SceneNode, "index" | "parent" | "children"> & { parent: number | null };

export class Shown {
  readonly facts: Facts;
  readonly #nodes = new Map<number, SceneNode>();
  #model: wasm_bindgen.Model | undefined;
  selection: readonly SceneNode[] = [];

  constructor(
    model: wasm_bindgen.Model,
    private readonly onChange: () => void,
  ) {
    this.#model = model;
    this.facts = JSON.parse(model.facts());
  }

  get model(): wasm_bindgen.Model {
    if (!this.#model) throw new Error("this belongs to a model that is no longer shown");
    return this.#model;
  }

  get state(): State {
    return JSON.parse(this.model.state());
  }

  change<Outcome>(edit: (model: wasm_bindgen.Model) => Outcome): Outcome {
    const outcome = edit(this.model);
    this.onChange();
    return outcome;
  }

  setCamera({ eye, target, up = this.facts.up, fov, height }: Camera): void {
    this.change((model) => model.set_camera([...eye], [...target], [...up], fov, height));
  }

  /** Lets go of the model, and returns it. */
  retire(): wasm_bindgen.Model {
    const model = this.model;
    this.#model = undefined;
    return model;
  }

  node(index: number): SceneNode {
    const node = this.#nodes.get(index) ?? new ShownNode(this, index);
    this.#nodes.set(index, node);
    return node;
  }

  children(index?: number): SceneNode[] {
    return Array.from(this.model.children(index), (child) => this.node(child));
  }

  indices(nodes: readonly SceneNode[]): number[] {
    if (nodes.some((node) => this.#nodes.get(node?.index) !== node)) throw new Error("that is no node of this model");
    return nodes.map((node) => node.index);
  }

  hit(picked: wasm_bindgen.Picked): Hit | null {
    const facts = JSON.parse(this.#model?.hit(picked) ?? "null");
    picked.free();
    return facts && { ...facts, node: this.node(facts.node) };
  }
}

class ShownNode implements SceneNode {
  readonly #shown: Shown;

  constructor(
    shown: Shown,
    readonly index: number,
  ) {
    this.#shown = shown;
  }

  get #facts(): Description {
    return JSON.parse(this.#shown.model.describe(this.index));
  }

  get name(): string | null {
    return this.#facts.name;
  }

  get kind(): string {
    return this.#facts.kind;
  }

  get metadata(): SceneNode["metadata"] {
    return this.#facts.metadata;
  }

  get parent(): SceneNode | null {
    const { parent } = this.#facts;
    return parent === null ? null : this.#shown.node(parent);
  }

  get children(): SceneNode[] {
    return this.#shown.children(this.index);
  }

  get visible(): boolean {
    return this.#facts.visible;
  }

  set visible(visible: boolean) {
    this.#shown.change((model) => model.set_visible(this.index, visible));
  }

  get tint(): string {
    return this.#facts.tint;
  }

  set tint(color: string) {
    this.#shown.change((model) => model.set_tint(this.index, color));
  }

  get matrix(): readonly number[] {
    return this.#facts.matrix;
  }

  set matrix(matrix: readonly number[]) {
    this.#shown.change((model) => model.set_matrix(this.index, [...matrix]));
  }
}
