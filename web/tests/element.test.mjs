import assert from "node:assert/strict";
import test, { afterEach } from "node:test";
import { assertNear, CUBES, openViewer, picture, pixel, write } from "./browser.mjs";

const [RED, BLUE, NOTHING] = [
  [255, 0, 0, 255],
  [0, 0, 255, 255],
  [0, 0, 0, 0],
];
const SAIL = "o sail\nv 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n";
write("cubes.json", CUBES);

const page = await openViewer({ hasTouch: true }, () => {
  Object.assign(window, { devices: [], frames_: 0 });
  const [{ requestDevice }, { getCurrentTexture }] = [GPUAdapter.prototype, GPUCanvasContext.prototype];
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    return devices[devices.push(await requestDevice.call(this, descriptor)) - 1];
  };
  GPUCanvasContext.prototype.getCurrentTexture = function () {
    frames_++;
    return getCurrentTexture.call(this);
  };
  window.next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
});
const viewer = page.locator("#viewer");
const run = (script) => page.evaluate(`(async () => { ${script} })()`);
const reload = () => run("await viewer.load('cubes.json')");
/** At the middles of the cubes: a unit is 40 pixels. */
const colors = async (of = viewer) => picture(of).then((image) => [pixel(image, 40, 60), pixel(image, 120, 60)]);

afterEach(async () => assert.deepEqual([await page.evaluate("errors.splice(0)"), page.faults.splice(0)], [[], []]));

test("it loads its src with progress, and then draws only on change", async () => {
  const steps = await run(`const steps = [];
    viewer.addEventListener("progress", (event) => steps.push([event.loaded, event.total]));
    viewer.src = "cubes.json"; await next(viewer, "load"); return steps;`);
  const size = JSON.stringify(CUBES).length;
  assert.deepEqual(steps.at(-1), [size, size]);
  assert.deepEqual(await colors(), [RED, BLUE]);
  const frames = await page.evaluate("frames_");
  await run("for (let count = 0; count < 20; count++) await new Promise(requestAnimationFrame)");
  assert.equal(await page.evaluate("frames_"), frames);
});

test("a script reads the tree and changes visibility, tints, transforms, sections and the camera", async () => {
  await reload();
  assert.deepEqual(await run("return viewer.roots[0].children.map((node) => node.name)"), ["red", "blue"]);
  await run("viewer.find('red').visible = false; viewer.find('blue').tint = '#000'");
  assert.deepEqual(await colors(), [NOTHING, [0, 0, 0, 255]]);
  await run("const node = viewer.find('blue'); node.tint = '#fff'; node.matrix = node.matrix.with(12, -1)");
  assert.deepEqual(await colors(), [BLUE, NOTHING]);
  await reload();
  await run("viewer.isolated = [viewer.find('red')]; viewer.camera = { eye: [0, 0, -5], target: [0, 0, 0] }");
  assert.deepEqual(await colors(), [NOTHING, RED]);
  await run("viewer.isolated = null; viewer.sections = [{ normal: [0, 0, -1], point: [0, 0, 0.25] }]");
  assertNear(await run("return (await viewer.pick(40.5, 60.5)).position"), [0.9875, -0.0125, 0.25], 1e-3);
  assert.equal(await run("viewer.background = '#0f0'; return viewer.background"), "#00ff00ff");
  await run("viewer.configure({ dimensions: [{ angle: [[1, 0, 0], [0, 0, 0], [0, 1, 0]] }] })");
  assert.deepEqual(await run("return viewer.dimensions"), [{ value: 90, text: "90.00°" }]);
  await assert.rejects(run("viewer.lookFrom('behind')"), /"behind".*front, back/);
  await assert.rejects(run("viewer.configure({ sectons: [] })"), /sectons/);
  await assert.rejects(run("const old = viewer.find('red'); await viewer.load('cubes.json'); old.name"), /no longer/);
});

test("a click picks, and the mouse, keys and fingers move the camera", async () => {
  await reload();
  await run("window.picked = next(viewer, 'pick')");
  await page.mouse.click(120, 60);
  assert.equal(await run("return (await picked).detail.node.name"), "blue");
  await page.mouse.down({ button: "right" });
  await page.mouse.move(80, 60);
  await page.mouse.up({ button: "right" });
  assertNear(await run("return viewer.camera.eye.slice(0, 2)"), [1, 0], 1e-6);
  await page.keyboard.press("+");
  assertNear([await run("return viewer.camera.height")], [2.4], 1e-5);
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...xs) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x, id) => ({ x, y: 60, id })) });
  await touch("touchStart", 60, 100);
  await touch("touchMove", 40, 120);
  await touch("touchEnd");
  await page.waitForFunction("Math.abs(viewer.camera.height - 1.2) < 1e-4");
  await page.mouse.down();
  await page.mouse.move(130, 60);
  await page.mouse.up();
  const { eye, target } = await run("return viewer.camera");
  assertNear([Math.atan2(target[0] - eye[0], eye[2] - target[2])], [0.4], 1e-4);
});

test("a model fetches only from beside itself, unless more is allowed", async () => {
  write("boats/sail.obj", SAIL);
  write("dock/a.json", { version: 1, nodes: [{ file: "../boats/sail.obj" }] });
  await reload();
  await assert.rejects(run("await viewer.load('dock/a.json')"), /allow="\/files\/boats"/);
  assert(!page.asked.some((path) => path.includes("sail")));
  await assert.rejects(run("await viewer.load('lost.glb')"), /lost.glb: the server answered 404/);
  assert.equal((await page.evaluate("errors.splice(0)")).length, 2);
  assert.deepEqual(await colors(), [RED, BLUE]);
  await run("viewer.src = 'dock/a.json'; viewer.allow = '../boats'; await next(viewer, 'load')");
  assert(await run("return viewer.find('sail') !== null"));
});

test("it takes a dropped folder", async () => {
  const dropped = write("a boat/a.json", { version: 1, nodes: [{ file: "parts/Sail.obj" }] }).replace(/.a\.json$/, "");
  write("a boat/parts/sail.obj", SAIL.replace("sail", "dropped"));
  await run("window.loaded = next(viewer, 'load')");
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [dropped], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 80, y: 60, data });
  assert(await run("await loaded; return viewer.find('dropped') !== null"));
});

test("it survives a lost device with its edits, though it draws before it is told", async () => {
  await reload();
  await run(`await viewer.drawn();
    await new Promise((resolve) => setTimeout(resolve, 100));
    const device = devices.at(-1);
    requestAnimationFrame(() => device.destroy());
    viewer.find("red").visible = false;
    await device.lost`);
  await page.waitForFunction("devices.length === 2");
  assert.deepEqual(await colors(), [NOTHING, BLUE]);
});

test("a second stands apart, follows its size and pixel ratio, and frees all when removed", async () => {
  await reload();
  await run(`const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...them) => {
      const instance = await instantiate(...them);
      window.memory = new WeakRef(instance.exports.memory);
      return instance;
    };
    window.other = document.body.appendChild(viewer.cloneNode()); other.id = "other";
    other.src = "cubes.json"; await next(other, "load"); other.find("blue").visible = false;`);
  assert.deepEqual(
    [await colors(), await colors(page.locator("#other"))],
    [
      [RED, BLUE],
      [RED, NOTHING],
    ],
  );
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setDeviceMetricsOverride", {
    width: 900,
    height: 600,
    deviceScaleFactor: 2,
    mobile: false,
  });
  await run("other.style.width = '100px'");
  await page.waitForFunction("other.shadowRoot.querySelector('canvas').width === 200");
  assert.equal(await run("other.remove(); return (await devices.at(-1).lost).reason"), "destroyed");
  await page.evaluate("devices.length = 0");
  let isFree = false;
  for (let round = 0; round < 20 && !isFree; round++) {
    await session.send("HeapProfiler.collectGarbage");
    isFree = await run("await new Promise(requestAnimationFrame); return memory.deref() === undefined");
  }
  assert(isFree);
  assert(await run("document.body.append(other); await next(other, 'load'); return other.find('blue').visible"));
});

test("without WebGPU it says so", async () => {
  const bare = await openViewer({}, () => delete Navigator.prototype.gpu);
  assert.match(await bare.getByRole("alert").textContent(), /needs WebGPU/);
});
