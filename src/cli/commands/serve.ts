import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

/** This code runs from dist/cli/NAME. */
const studio = fileURLToPath(new URL("../../studio", import.meta.url));

export async function serve({ port, json }: { port: number; json?: boolean }): Promise<never> {
  if (!existsSync(studio))
    throw new Error("The studio is not built. Run `npm start`, which builds and serves it.");
  const files = sirv(studio, {
    // Files are looked up at each request, so a new build needs no restart.
    dev: true,
    etag: true,
    setHeaders(response) {
      // These let the WASM backend use threads.
      response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
      response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    },
  });
  const server = createServer(files).listen(port, "127.0.0.1");
  await once(server, "listening").catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === "EADDRINUSE" ? "is in use" : `cannot be opened (${code})`;
    throw new Error(`Port ${port} ${cause}. Choose another with --port.`);
  });
  const url = `http://localhost:${(server.address() as AddressInfo).port}/`;
  process.stdout.write(json ? `${JSON.stringify({ url })}\n` : `SR Studio is at ${url}\n`);
  return new Promise(() => {}); // Until a signal ends the process.
}
