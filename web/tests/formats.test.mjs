// Each format and each kind of drawable gives the picture and the picks of the native core path.

import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { zipSync } from "fflate";
import { PNG } from "pngjs";
import { assertNear, CUBES, folder, native, openViewer, picture, pixel, write } from "./browser.mjs";

const read = (name) => readFileSync(join(folder, name));
cpSync(new URL("../../crates/scumble-import/tests/it/corpus", import.meta.url), folder, { recursive: true });
cpSync(new URL("../../assets", import.meta.url), folder, { recursive: true });
cpSync(new URL("../../crates/scumble/tests/it/kinds.json", import.meta.url), join(folder, "kinds.json"));
write("cubes.json", CUBES);
native("convert cubes.json -o cubes.glb");
write(
  "a.stl",
  "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 1\nendloop\nendfacet\nendsolid",
);
write("a.3mf", zipSync({ "3D/3dmodel.model": read("everything.model"), "3D/dots.png": read("dots.png") }));
write(
  "a.zip",
  zipSync(Object.fromEntries(["everything.obj", "everything.mtl", "dots.png"].map((it) => [it, read(it)]))),
);
// Thirty panes that cross in one line, which is more than a first frame has room for.
const pane = (_, index) => ({
  mesh: "quad",
  rotation: [0, Math.sin((index - 14.5) / 80), 0, Math.cos((index - 14.5) / 80)],
  scale: [6, 6, 1],
  material: { color: [index / 29, 0.1, 1 - index / 29, 0.5], unlit: true },
});
const camera = { eye: [0, 0, 5], target: [0, 0, 0], fov: 20 };
write("deep.json", { version: 1, camera, nodes: Array.from({ length: 30 }, pane) });

const CORE = "cubes.glb everything.gltf everything.obj a.stl splats.ply compressed.ply two.splat";
const FULL = `a.3mf a.zip everything.dae everything.urdf everything.svg everything.pcd format-0.las format-3.laz posed.e57
  two.sog version-4.spz turned.nii everything.nrrd section.json transparency.json marks.json vector-art.json kinds.json
  deep.json`;

const page = await openViewer();
const viewer = page.locator("#viewer");

/** The share of the pixels that are plainly different, over grey. */
function difference(a, b) {
  const over = ({ data }, at) => (data[at] - 128) * (data[at | 3] / 255);
  const differs = (at) => [0, 1, 2].some((part) => Math.abs(over(a, at + part) - over(b, at + part)) > 24);
  const count = a.width * a.height;
  return Array.from({ length: count }, (_, index) => 4 * index).filter(differs).length / count;
}

/** The pixel that stands out the most from the corner's, with those around it. */
function plainest(image) {
  const [corner, best] = [pixel(image, 0, 0), { score: 0 }];
  const apart = (x, y) => pixel(image, x, y).reduce((sum, part, index) => sum + Math.abs(part - corner[index]), 0);
  for (let y = 1; y < image.height - 1; y++) {
    for (let x = 1; x < image.width - 1; x++) {
      const score = apart(x, y) + apart(x - 1, y) + apart(x + 1, y) + apart(x, y - 1) + apart(x, y + 1);
      if (score > best.score) Object.assign(best, { score, x, y });
    }
  }
  assert(best.score > 0, "the picture is empty");
  return [best.x, best.y];
}

for (const [build, names] of Object.entries({ CORE, FULL })) {
  for (const name of names.split(/\s+/)) {
    test(name, async () => {
      await viewer.evaluate((it, name) => it.load(name), name);
      const drawn = await picture(viewer);
      native(`render ${name} --size 160x120 --core-only -o native.png`);
      const expected = PNG.sync.read(read("native.png"));
      if (process.env.SCUMBLE_TEST_PICTURES) {
        cpSync(join(folder, "native.png"), join(process.env.SCUMBLE_TEST_PICTURES, `${name}-native.png`));
        cpSync(write("web.png", PNG.sync.write(drawn)), join(process.env.SCUMBLE_TEST_PICTURES, `${name}-web.png`));
      }
      assert.deepEqual([await page.evaluate("errors.splice(0)"), page.faults.splice(0)], [[], []]);
      assert(difference(drawn, expected) < 0.02, `${difference(drawn, expected)} of the pixels differ`);
      const [x, y] = plainest(expected);
      const [first] = JSON.parse(native(`pick ${name} --size 160x120 --core-only --at ${x},${y}`));
      const pick = (it, [x, y]) => it.pick(x + 0.5, y + 0.5).then((hit) => hit && { ...hit, node: hit.node.name });
      const hit = await viewer.evaluate(pick, [x, y]);
      assert.deepEqual([hit?.node, hit?.triangle, hit?.primitive], [first?.name, first?.triangle, first?.primitive]);
      if (first) assertNear(hit.position, first.position, first.depth * 1e-3);
      assert.equal(page.asked.includes("/dist/full.wasm"), build === "FULL");
    });
  }
}

test("each kind is picked", async () => {
  await viewer.evaluate((it) => it.load("kinds.json"));
  const { nodes } = JSON.parse(read("kinds.json"));
  for (const { name, translation } of nodes) {
    const pick = async (it, [x, y]) => (await it.pick(80 + 20 * x, 60 - 20 * y))?.node.name;
    assert.equal(await viewer.evaluate(pick, translation), name);
  }
});
