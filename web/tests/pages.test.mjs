// The demo page, an exported page, and the notebook's widget.

import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { CUBES, folder, native, open, picture, pixel, write } from "./browser.mjs";

const NAME = '</script><img src=x onerror="throw 1">';
const cubes = write("cubes.json", { ...CUBES, nodes: [{ ...CUBES.nodes[0], name: NAME }, CUBES.nodes[1]] });

/** The place of a point of the world, as the file's camera has it. */
async function place(viewer, x, y) {
  const { width, height } = await viewer.boundingBox();
  return { x: width / 2 + (x * height) / 3, y: height / 2 - (y * height) / 3 };
}

async function colorAt(viewer, x, y) {
  const at = await place(viewer, x, y);
  return pixel(await picture(viewer), Math.round(at.x), Math.round(at.y));
}

test("at a phone's width, the demo page opens a file, measures, isolates and cuts", async () => {
  const page = await open("/?src=", { viewport: { width: 375, height: 480 } });
  const [viewer, press] = [
    page.locator("scumble-viewer"),
    (name) => page.getByRole("button", { name, exact: true }).click(),
  ];
  await page.locator("input[type=file]").first().setInputFiles(cubes);
  await page.getByLabel("Tool").selectOption("Distance");
  await viewer.click({ position: await place(viewer, -0.53, 0.47) });
  await viewer.click({ position: await place(viewer, 0.53, -0.47) });
  await page
    .locator("output")
    .getByText(/^1\.414/)
    .waitFor();
  await press("Clear");
  await press("Tree");
  await press("blue");
  await press("Isolate");
  assert.deepEqual(await viewer.evaluate((it) => it.bounds), { min: [0.5, -0.5, -0.5], max: [1.5, 0.5, 0.5] });
  await page.getByLabel("Section", { exact: true }).selectOption("Cut Z");
  await page.getByLabel("Section's position").fill("0.75");
  const depth = await viewer.evaluate(
    async (it) => (await it.pick(it.clientWidth / 2, it.clientHeight / 2)).position[2],
  );
  assert(Math.abs(depth - 0.25) < 1e-3, `it is cut at ${depth}`);
  assert.deepEqual([await page.evaluate("document.documentElement.scrollWidth"), page.faults], [375, []]);
});

test("an exported page opens from disk alone, and its names stay text", async () => {
  native("convert cubes.json -o page.html");
  const address = pathToFileURL(join(folder, "page.html")).href;
  const page = await open(address, { offline: true, viewport: { width: 700, height: 300 } });
  await page.getByRole("button", { name: NAME, exact: true }).waitFor();
  const viewer = page.locator("scumble-viewer");
  assert.deepEqual(await colorAt(viewer, -1, 0), [255, 0, 0, 255]);
  await page.getByLabel(`Show ${NAME}`).uncheck();
  assert.deepEqual(await colorAt(viewer, -1, 0), [0, 0, 0, 0]);
  assert.deepEqual([page.asked, page.faults, await page.title()], [[address], [], "page"]);
});

test("the widget follows its model, and sends picks", async () => {
  write("notebook.html", '<!doctype html><div id="el" style="width: 160px"></div>');
  const page = await open("/files/notebook.html");
  await page.evaluate(async (scene) => {
    const [traits, events] = [{ height: 120, _beside: {}, _fault: "" }, new EventTarget()];
    window.edit = (edition, nodes) => {
      traits._file = { name: "a.json", bytes: new TextEncoder().encode(JSON.stringify({ ...scene, nodes })), edition };
      events.dispatchEvent(new Event("change:_file"));
    };
    edit(1, scene.nodes);
    const send = (message) => Object.assign(window, { message });
    const model = { get: (name) => traits[name], on: events.addEventListener.bind(events), send };
    (await import("/dist/scumble-standalone.js")).default.render({ model, el });
    edit(2, scene.nodes.slice(1));
  }, CUBES);
  await page.waitForFunction("el.firstChild.loaded && !el.firstChild.find('red')");
  const viewer = page.locator("scumble-viewer");
  await viewer.click({ position: await place(viewer, 1, 0) });
  const { edition, hit } = await (await page.waitForFunction("window.message")).jsonValue();
  assert.deepEqual([edition, hit.node, hit.normal, page.faults], [2, 1, [0, 0, 1], []]);
  // Python makes its `Hit` of these.
  const keys =
    "barycentrics classLabel depth id instance instanceLabel node normal pixel position primitive triangle uv value";
  assert.equal(Object.keys(hit).sort().join(" "), keys);
});
