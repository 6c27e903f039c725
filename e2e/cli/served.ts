import { get } from "node:http";
import { expect } from "vitest";

/** Waits for a server, checks that it gives the built studio and nothing else, and gives its address. */
export async function expectStudio(server) {
  await server.says(/http:\/\/localhost:\d+\//);
  const [url, port] = /http:\/\/localhost:(\d+)\//.exec(server.output.stdout);
  const page = await fetch(url);
  expect(Object.fromEntries(page.headers)).toMatchObject({
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-embedder-policy": "require-corp",
  });
  const [, script] = /<script type="module"[^>]* src="([^"]+)"/.exec(await page.text());
  expect((await fetch(new URL(script, url))).headers.get("content-type")).toMatch(/javascript/);
  const licences = await (await fetch(`${url}licences.txt`)).text();
  for (const part of ["react-dom", "tfjs-core", "libheif"]) expect(licences).toContain(part);

  // Unlike fetch, this sends a path as it is written.
  const statusOf = (path) =>
    new Promise((resolve) =>
      get({ host: "127.0.0.1", port, path }, (answer) => resolve(answer.resume().statusCode)),
    );
  for (const path of [
    "/package.json",
    "/../../package.json",
    "/%2e%2e/%2e%2e/package.json",
    "/../studio.stamp",
    "/%",
  ]) {
    expect(await statusOf(path), path).toBe(404);
  }
  return { port };
}
