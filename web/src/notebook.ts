// The page's half of `scumble.notebook.Widget`, as anywidget calls it.

import { make } from "./dom.js";

interface Traits {
  height: number;
  _file: { name: string; bytes: BufferSource; edition: number };
  _beside: Record<string, BufferSource>;
  _fault: string;
}

interface Model {
  get<Name extends keyof Traits>(name: Name): Traits[Name];
  on(event: string, listener: () => void): void;
  off(event: string, listener: () => void): void;
  send(message: unknown): void;
}

export function render({ model, el }: { model: Model; el: HTMLElement }): () => void {
  const [viewer, fault] = [make("scumble-viewer"), make("div", { role: "alert" })];
  viewer.toggleAttribute("no-drop");
  viewer.dataset.lmSuppressShortcuts = "true";
  el.append(viewer, fault);
  let [asked, shown, isLoading, keepCamera] = [0, 0, false, false];

  // One load at a time, so that a stream of edits cannot keep them all from ending.
  const follow = async (): Promise<void> => {
    viewer.style.height = `${model.get("height")}px`;
    fault.textContent = model.get("_fault");
    const { name, bytes, edition } = model.get("_file");
    if (isLoading || edition === asked) return;
    [asked, isLoading] = [edition, true];
    await viewer.load({ ...model.get("_beside"), [name]: bytes }, { main: name, keepCamera }).catch(() => {});
    isLoading = false;
    await follow();
  };
  viewer.addEventListener("load", () => {
    shown = asked;
  });
  viewer.addEventListener("navigate", () => {
    keepCamera = true;
  });
  viewer.addEventListener("pick", ({ detail: hit }) => {
    viewer.selection = hit ? [hit.node] : [];
    model.send({ edition: shown, hit: hit && { ...hit, node: hit.node.index } });
  });
  const events = ["change:_file", "change:_fault", "change:height"];
  for (const event of events) model.on(event, follow);
  follow();
  return () => {
    for (const event of events) model.off(event, follow);
    viewer.remove();
  };
}
