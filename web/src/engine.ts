// The WebAssembly. Its memory cannot shrink, so each element has an instance to itself, which goes when it does.

export type Engine = typeof wasm_bindgen;

export interface Build {
  glue: () => Engine;
  compile: () => Promise<WebAssembly.Module>;
}

let builds: readonly Build[] = [];
const compiled = new Map<Build, Promise<WebAssembly.Module>>();

/** Each reads more formats than the one before. */
export function useBuilds(...list: Build[]): void {
  builds = list;
}

export async function instantiate(rank: number): Promise<Engine> {
  const build = builds[rank];
  if (!build) throw new Error("no build of Scumble reads this file");
  const module = compiled.get(build) ?? build.compile();
  compiled.set(build, module);
  module.catch(() => compiled.delete(build));
  const engine = build.glue();
  await engine({ module_or_path: module });
  return engine;
}
