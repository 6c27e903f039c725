// The package as users get it: installed outside the checkout. The git URL gives the last commit.
import { fileURLToPath, pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { offerSwiftShader } from "../../src/testing/swiftshader";
import { expectStudio } from "../cli/served";
import { launch, workspace } from "../cli/workspace";

const root = fileURLToPath(new URL("../..", import.meta.url));
/** Without what `npm run` says of this checkout. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_config_(local_)?prefix|NODE_ENV|INIT_CWD)$/.test(name),
  ),
);

async function npm(words, cwd) {
  const { status, stdout, stderr } = await launch(["npm", ...words], { cwd, env }).ended;
  expect(status, stderr).toBe(0);
  return stdout;
}

const sources = {
  async "npm pack's tarball"(cli) {
    const printed = await npm(["pack", "--silent", "--pack-destination", cli.at()], root);
    return cli.at(printed.trim());
  },
  "a git URL": async () => `git+${pathToFileURL(root).href}`,
};

describe.each(Object.keys(sources))("installed from %s", async (source) => {
  const cli = await workspace();
  const through = [cli.at("node_modules/.bin/sr-studio")];

  test("it serves the studio, and trains with a GPU adapter and without one", async () => {
    await cli.write({ "package.json": "{}" });
    await npm(["install", "--prefer-offline", await sources[source](cli)], cli.at());
    await expectStudio(cli.start("--port 0", { through }));

    await offerSwiftShader();
    const train = "train --data photos --recipe tiny.json --backend";
    const noDriver = { VK_ICD_FILENAMES: cli.at("no-driver.json") };
    const onGpu = await cli.json(`${train} webgpu --out gpu`, { through });
    const onCpu = await cli.json(`${train} auto --out cpu`, { through, env: noDriver });
    expect([onGpu, onCpu]).toMatchObject([
      { step: 8, backend: "webgpu" },
      { step: 8, backend: "wasm", psnr: expect.closeTo(onGpu.psnr, 1) },
    ]);
  });
});
