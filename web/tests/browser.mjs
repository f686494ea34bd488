// Chromium with WebGPU in software, a server on this machine, a scratch folder, and the native program.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import { serve } from "../serve.mjs";

const FLAGS =
  "--enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader --use-webgpu-adapter=swiftshader --use-angle=swiftshader";
const installed = ["chromium", "google-chrome"]
  .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);

export const folder = mkdtempSync(join(tmpdir(), "scumble-web-"));
const server = await serve(0, { files: folder });
export const origin = `http://127.0.0.1:${server.address().port}`;
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? installed, args: FLAGS.split(" ") });

after(async () => {
  await browser.close();
  server.close();
  rmSync(folder, { recursive: true });
});

export function write(name, contents) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(
    path,
    typeof contents === "string" || ArrayBuffer.isView(contents) ? contents : JSON.stringify(contents),
  );
  return path;
}

/** Runs the program in the scratch folder. */
export function native(line) {
  assert(process.env.SCUMBLE, "scripts/test-web sets SCUMBLE to the program");
  return execFileSync(process.env.SCUMBLE, line.split(" "), { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

/** A page, with what it has `asked` for and its `faults`. It can reach nothing but the tests' own server and files. */
export async function open(address, options = {}, beforeScripts = () => {}) {
  const page = await browser.newPage({ viewport: { width: 900, height: 600 }, ...options });
  Object.assign(page, { asked: [], faults: [] });
  page.setDefaultTimeout(180_000);
  await page.route(
    (url) => url.protocol.startsWith("http") && url.origin !== origin,
    (route) => route.abort(),
  );
  page.on("request", (request) => page.asked.push(request.url().replace(origin, "")));
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on(
    "console",
    (line) => /WGSL|Invalid|panicked|Content Security/.test(line.text()) && page.faults.push(line.text()),
  );
  await page.addInitScript(beforeScripts);
  await page.goto(new URL(address, origin).href);
  return page;
}

/** A page whose global `viewer` is 160 by 120, and whose `errors` are the messages of its events. */
export async function openViewer(options, beforeScripts) {
  write(
    "viewer.html",
    `<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">
    <scumble-viewer id="viewer" style="width: 160px; height: 120px"></scumble-viewer>
    <script>var errors = []; viewer.addEventListener("error", (event) => errors.push(event.message));</script>
    <script type="module" src="/dist/scumble.js"></script>`,
  );
  return open("/files/viewer.html", options, beforeScripts);
}

/** Of the element that a locator finds. */
export async function picture(viewer) {
  const bytes = await viewer.evaluate(async (it) => [...new Uint8Array(await (await it.toBlob()).arrayBuffer())]);
  return PNG.sync.read(Buffer.from(bytes));
}

export function pixel({ data, width }, x, y) {
  return [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];
}

export function assertNear(actual, expected, tolerance) {
  const isNear = expected.every((number, index) => Math.abs(actual[index] - number) <= tolerance);
  assert(isNear, `${actual} is not within ${tolerance} of ${expected}`);
}

/** A red cube and a blue one, each of side 1, at x = -1 and 1. */
export const CUBES = {
  version: 1,
  nodes: [
    { name: "red", mesh: "cube", translation: [-1, 0, 0], material: { color: "#f00", unlit: true } },
    { name: "blue", mesh: "cube", translation: [1, 0, 0], material: { color: "#00f", unlit: true } },
  ],
  camera: { eye: [0, 0, 5], target: [0, 0, 0], height: 3 },
  view: { tonemap: "none" },
};
