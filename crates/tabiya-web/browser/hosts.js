/** The two ways to serve the page: `tabiya play`, and a plain file server with the static site. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const root = resolve(import.meta.dirname, "../../..");
export const program = process.env.TABIYA ?? resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/tabiya");

const PATH = "/some/where/";
/** A plain host need not know WebAssembly's type. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

export async function startProgram() {
  // Analysis on every core would starve the browser.
  const server = spawn(program, ["play", "--port", "0", "--threads", "1"], { stdio: ["ignore", "pipe", "ignore"] });
  await once(server, "spawn");
  const [url] = await once(createInterface(server.stdout), "line");
  return { url, stop: () => server.kill() };
}

export async function startFileServer(folder) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://host");
    const file = pathname.startsWith(PATH) ? join(folder, pathname.slice(PATH.length) || "index.html") : "";
    const body = await readFile(file).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${server.address().port}${PATH}`, stop };
}
