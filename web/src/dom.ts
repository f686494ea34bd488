/** Makes an element. Strings among the children stay text. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function attachShadow(host: HTMLElement, css: string, ...children: Node[]): void {
  const [root, sheet] = [host.attachShadow({ mode: "open" }), new CSSStyleSheet()];
  sheet.replaceSync(css);
  root.adoptedStyleSheets = [sheet];
  root.append(...children);
}

/** A page may load the script more than once, as a notebook does. */
export function define(tag: string, element: CustomElementConstructor): void {
  if (!customElements.get(tag)) customElements.define(tag, element);
}

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}
