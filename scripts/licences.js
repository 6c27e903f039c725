// Vite's own list leaves out what is bundled into workers, which is most of the studio, and NOTICE files.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.js";

const PACKAGE_FOLDER = /^[^\0].*\/node_modules\/(@[^/]+\/)?[^/]+/;
/** Code that reaches the build without being a module of it: the service worker's, and the bundler's own. */
const ALSO_BUNDLED = [
  "workbox-core",
  "workbox-precaching",
  "workbox-routing",
  "workbox-strategies",
  "rolldown",
];

/** What tfjs's WebAssembly binaries are linked from, which their package does not say. */
const IN_TFJS_WASM = `Compiled into @tensorflow/tfjs-backend-wasm

XNNPACK (BSD-3-Clause): Copyright (c) Facebook, Inc. and its affiliates. Copyright 2019 Google LLC.
pthreadpool (BSD-2-Clause): Copyright (c) 2017 Facebook Inc. Copyright (c) 2015-2017 Georgia Institute of Technology.
FP16 (MIT): Copyright (c) 2017 Facebook Inc. Copyright (c) 2017 Georgia Institute of Technology.
FXdiv (MIT): Copyright (c) 2016 Marat Dukhan.
Emscripten's runtime (MIT), with musl (MIT): Copyright (c) 2010-2014 Emscripten authors, and musl's authors.

The terms of MIT and BSD-3-Clause stand in full elsewhere in this file. BSD-2-Clause is the latter less its third clause.
`;

/** The licence and notice files of every package that these modules come from, as one text. */
export function licencesOf(moduleIds) {
  const folders = new Set([
    ...[...moduleIds].flatMap((id) => PACKAGE_FOLDER.exec(id.replaceAll("\\", "/"))?.[0] ?? []),
    ...ALSO_BUNDLED.map((name) => join(root, "node_modules", name)),
  ]);
  return [...[root, ...[...folders].sort()].map(section), IN_TFJS_WASM].join(`\n${"=".repeat(100)}\n`);
}

function section(folder) {
  const read = (name) => readFileSync(join(folder, name), "utf8");
  const { name, version, license, author } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
    .map((entry) => read(entry.name));
  const by = author ? `, by ${author.name ?? author}` : "";
  const fallback = `The package has no licence file. The terms of ${license} stand in full elsewhere in this file.\n`;
  return `${name} ${version} (${license})${by}\n\n${texts.join("\n") || fallback}`;
}
