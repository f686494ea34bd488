// Serves the demo page, to this machine alone.

import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import sirv from "sirv";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** `more` are folders by the first part of their URLs. */
export async function serve(port, more = {}) {
  const folders = { dist: here("dist"), assets: here("../assets"), ...more };
  const page = sirv(here("demo"), { dev: true });
  const server = createServer((request, response) => {
    const [, first, ...rest] = request.url.split("/");
    if (!Object.hasOwn(folders, first)) return page(request, response);
    request.url = `/${rest.join("/")}`;
    sirv(folders[first], { dev: true })(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { values } = parseArgs({ options: { port: { type: "string", default: "8080" } } });
  const server = await serve(Number(values.port));
  console.log(`The demo page is at http://localhost:${server.address().port}/`);
}
