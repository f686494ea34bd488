// Chromium's compiler is stricter than naga, above all on uniform control flow.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { open, write } from "./browser.mjs";

/** What only a native device is asked for. */
const NATIVE = /\bu64\b|enable wgpu_|binding_array|<immediate>|subgroup|@early_depth_test/;

test("every shader that the native tests used, and that a browser could be given, compiles", async () => {
  const folder = process.env.SCUMBLE_TEST_SHADERS;
  const all = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]);
  const shaders = all.filter(([, code]) => !NATIVE.test(code));
  assert(shaders.length > 300, `only ${shaders.length} shaders: run all of scripts/test first`);
  write("empty.html", "<!doctype html>");
  const page = await open("/files/empty.html");
  const faults = await page.evaluate(async (shaders) => {
    const adapter = await navigator.gpu.requestAdapter();
    const device = await adapter.requestDevice({ requiredFeatures: adapter.features });
    device.pushErrorScope("validation");
    const faults = new Map();
    for (const [name, code] of shaders) {
      const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
      if (!messages.some(({ type }) => type === "error")) continue;
      const lines = messages.map(({ message, lineNum }) => `${message}: ${code.split("\n")[lineNum - 1]?.trim()}`);
      faults.set(lines.join("\n"), name);
    }
    return Array.from(faults, ([fault, name]) => `${name}: ${fault}`);
  }, shaders);
  assert(faults.length === 0, faults.join("\n\n"));
});
