import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

const PATH = "/some/deep/folder/";

/** Serves the build that is at `source` as the plainest host would: in a sub-folder, with only content types. */
export async function startStaticHost(source: string) {
  let version = 0;
  const server = createServer(async ({ url = "" }, response) => {
    if (!url.startsWith(PATH)) return response.writeHead(404).end();
    const file = await fetch(source + url.slice(PATH.length));
    response.writeHead(file.status, { "Content-Type": file.headers.get("Content-Type") ?? "" });
    response.write(new Uint8Array(await file.arrayBuffer()));
    response.end(url.endsWith("/sw.js") ? `\n// Version ${version}` : "");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  return {
    addressAt: (hostname: string) => `http://${hostname}:${port}${PATH}`,
    publishUpdate: () => version++,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
