// The tree of nodes. Rows are made as they are opened, and a page at a time.

import { make } from "../dom.js";
import type { SceneNode } from "../types.js";

const PAGE = 200;

interface Row {
  line: HTMLElement;
  box: HTMLInputElement;
  /** Opens it, as far as this child. */
  reveal(child: SceneNode): void;
}

export class Tree {
  readonly element = make("div", { className: "tree" });
  readonly #rows = new Map<SceneNode, Row>();

  constructor(
    private readonly onChoose: (node: SceneNode) => void,
    private readonly onToggle: (node: SceneNode, visible: boolean) => void,
  ) {}

  show(roots: readonly SceneNode[]): void {
    this.#rows.clear();
    this.element.replaceChildren(this.#list(roots).element);
    // Down to where it first branches.
    for (let nodes = roots; nodes.length === 1 && nodes[0]; nodes = nodes[0].children) {
      const [first] = nodes[0].children;
      if (first) this.#rows.get(nodes[0])?.reveal(first);
    }
  }

  /** Marks a node, and opens the way to it. */
  select(node: SceneNode | undefined): void {
    const path: SceneNode[] = [];
    for (let step = node ?? null; step; step = step.parent) path.unshift(step);
    for (const step of path) if (step.parent) this.#rows.get(step.parent)?.reveal(step);
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const line = node && this.#rows.get(node)?.line;
    line?.setAttribute("aria-current", "true");
    line?.scrollIntoView({ block: "nearest" });
  }

  refresh(): void {
    for (const [node, { box }] of this.#rows) box.checked = node.visible;
  }

  #list(nodes: readonly SceneNode[]): { element: HTMLElement; reach(node: SceneNode): void } {
    const pages = Array.from({ length: Math.ceil(nodes.length / PAGE) }, (_, page) => {
      const some = nodes.slice(page * PAGE, (page + 1) * PAGE);
      const open = (): void => {
        if (item.parentNode) item.replaceWith(...some.map((node) => this.#row(node)));
      };
      const label = `${page * PAGE + 1} to ${page * PAGE + some.length}…`;
      const item: HTMLElement = make("li", {}, make("button", { onclick: open }, label));
      return { item, open };
    });
    const element = make("ul", {}, ...pages.map(({ item }) => item));
    pages[0]?.open();
    return { element, reach: (node) => pages[Math.floor(nodes.indexOf(node) / PAGE)]?.open() };
  }

  #row(node: SceneNode): HTMLElement {
    const [children, name] = [node.children, node.name ?? node.kind];
    let list: { element: HTMLElement; reach(node: SceneNode): void } | undefined;
    const setOpen = (isOpen: boolean): void => {
      list ??= this.#list(children);
      item.append(list.element);
      [list.element.hidden, twist.ariaExpanded] = [!isOpen, String(isOpen)];
    };
    const twist = make("button", { className: "twist", ariaLabel: `Parts of ${name}`, ariaExpanded: "false" });
    twist.disabled = children.length === 0;
    twist.onclick = () => setOpen(twist.ariaExpanded !== "true");
    const box = make("input", { type: "checkbox", checked: node.visible, ariaLabel: `Show ${name}` });
    box.onchange = () => this.onToggle(node, box.checked);
    const line = make("div", {}, twist, box, make("button", { title: name, onclick: () => this.onChoose(node) }, name));
    const item = make("li", {}, line);
    const reveal = (child: SceneNode): void => {
      setOpen(true);
      list?.reach(child);
    };
    this.#rows.set(node, { line, box, reveal });
    return item;
  }
}
