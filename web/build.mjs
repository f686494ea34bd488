// Bundles the TypeScript with the WebAssembly that scripts/web has put into `generated`.

import { execSync } from "node:child_process";
import { copyFile, readFile, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const gzip = (bytes) => gzipSync(bytes, { level: 9 });

/** The program is built again whenever a file here is touched. */
async function put(name, bytes) {
  const path = here(`dist/${name}`);
  if (!(await readFile(path).catch(() => null))?.equals(bytes)) await writeFile(path, bytes);
  console.error(`${name}: ${(gzip(bytes).length / 1e6).toFixed(2)} MB gzipped`);
}

const generated = {
  name: "generated",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^(glue|packed):/ }, ({ path }) => ({
      namespace: path.split(":")[0],
      path: path.split(":")[1],
    }));
    onLoad({ filter: /./, namespace: "glue" }, async ({ path }) => {
      const glue = await readFile(here(`generated/${path}.js`), "utf8");
      return { contents: `export default function create() { ${glue}\nreturn wasm_bindgen; }` };
    });
    onLoad({ filter: /./, namespace: "packed" }, async ({ path }) => {
      return { contents: gzip(await readFile(here(`generated/${path}.wasm`))), loader: "base64" };
    });
  },
};

for (const [entry, name] of [
  ["package", "scumble.js"],
  ["demo", "demo.js"],
  ["standalone", "scumble-standalone.js"],
]) {
  const { outputFiles } = await build({
    entryPoints: [here(`src/entries/${entry}.ts`)],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    loader: { ".css": "text" },
    plugins: [generated],
    write: false,
  });
  if (/<\/script|<!--/i.test(outputFiles[0].text)) throw new Error(`${name} cannot stand inside a script element`);
  await put(name, outputFiles[0].contents);
}
for (const name of ["core.wasm", "full.wasm"]) await put(name, await readFile(here(`generated/${name}`)));
for (const name of ["LICENSE-MIT", "LICENSE-APACHE"]) await copyFile(here(`../${name}`), here(name));
await copyFile(here("../crates/scumble-scene/fonts/LICENSE"), here("LICENSE-FONT"));
execSync("npm exec tsc", { cwd: here("."), stdio: "inherit" });
