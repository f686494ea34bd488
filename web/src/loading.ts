// An import cannot wait for the network. So it runs, names the files that it lacked, and runs again once they are here.

import type { Engine } from "./engine.js";
import type { Folder } from "./sources.js";

/** The library's limit in a page. */
const MOST_BYTES = 1536 * 2 ** 20;
const MOST_FILES = 20_000;
const AT_ONCE = 8;

export class Loading {
  /** Kept here as well, in case another build has to take over. */
  readonly #files = new Map<string, Uint8Array | undefined>();
  #loaded = 0;
  #total = 0;

  constructor(
    private readonly folder: Folder,
    private readonly signal: AbortSignal,
    private readonly report: (loaded: number, total: number) => void,
  ) {}

  /** Gives nothing if the files need a build with more formats. */
  async into(engine: Engine): Promise<wasm_bindgen.Model | undefined> {
    const shelf = new engine.Shelf(this.folder.listing);
    try {
      for (const [name, bytes] of this.#files) shelf.put(name, bytes);
      let mains = this.folder.mains ?? shelf.main_files();
      if (await this.#fetchWanted(shelf)) mains = shelf.main_files();
      // The import has the best message for a lone file.
      if (mains.length === 0 && this.folder.listing?.length === 1) mains = this.folder.listing;
      if (mains.length === 0) throw new Error("none of these files is in a format that can be opened");
      await this.#fetchAll(shelf, mains);
      for (;;) {
        let model: wasm_bindgen.Model | undefined;
        try {
          this.signal.throwIfAborted();
          model = engine.Model.load(shelf, mains, this.folder.allowed);
        } catch (error) {
          if (error instanceof WebAssembly.RuntimeError || !(await this.#fetchWanted(shelf))) throw error;
          continue;
        }
        const wanted = shelf.take_wanted();
        if (wanted.length === 0) return model;
        model?.free();
        await this.#fetchAll(shelf, wanted);
      }
    } finally {
      shelf.free();
    }
  }

  /** Fetches the main files, where they are known. It can go on while the WebAssembly arrives. */
  async begin(): Promise<void> {
    await this.#fetchAll(undefined, this.folder.mains ?? []);
  }

  async #fetchWanted(shelf: wasm_bindgen.Shelf): Promise<boolean> {
    const wanted = shelf.take_wanted();
    await this.#fetchAll(shelf, wanted);
    return wanted.length > 0;
  }

  async #fetchAll(shelf: wasm_bindgen.Shelf | undefined, names: string[]): Promise<void> {
    const queue = names.filter((name) => !this.#files.has(name));
    if (this.#files.size + queue.length > MOST_FILES) throw new Error(`a model may have at most ${MOST_FILES} files`);
    const next = queue.values();
    const work = async (): Promise<void> => {
      for (const name of next) this.#files.set(name, await this.#fetch(name));
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    for (const name of queue) shelf?.put(name, this.#files.get(name));
  }

  async #fetch(name: string): Promise<Uint8Array | undefined> {
    const response = await this.folder.open(name, this.signal);
    if (!response?.body) return undefined;
    const count = (loaded: number, total: number): void => {
      this.signal.throwIfAborted();
      this.#loaded += loaded;
      this.#total = Math.max(this.#total + total, this.#loaded);
      if (this.#total > MOST_BYTES)
        throw new Error(`${name}: a model may have at most ${MOST_BYTES >> 20} MiB of files`);
      this.report(this.#loaded, this.#total);
    };
    count(0, Number(response.headers.get("Content-Length")) || 0);
    const chunks: Uint8Array[] = [];
    const write = (chunk: Uint8Array): void => {
      count(chunk.length, 0);
      chunks.push(chunk);
    };
    await response.body.pipeTo(new WritableStream({ write }));
    const bytes = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
    let end = 0;
    for (const chunk of chunks) {
      bytes.set(chunk, end);
      end += chunk.length;
    }
    return bytes;
  }
}
