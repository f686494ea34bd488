// scumble.js, which fetches its WebAssembly from beside itself.

import core from "glue:core";
import full from "glue:full";
import { define } from "../dom.js";
import { useBuilds } from "../engine.js";
import { ScumbleViewer } from "../viewer.js";

export type * from "../types.js";
export { ScumbleViewer };

async function compile(url: URL): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: the server answered ${response.status}`);
  // Not every server knows its type.
  return WebAssembly.compileStreaming(new Response(response.body, { headers: { "Content-Type": "application/wasm" } }));
}

// Bundlers copy a file whose URL is written in just this way.
useBuilds(
  { glue: core, compile: () => compile(new URL("./core.wasm", import.meta.url)) },
  { glue: full, compile: () => compile(new URL("./full.wasm", import.meta.url)) },
);
define("scumble-viewer", ScumbleViewer);
