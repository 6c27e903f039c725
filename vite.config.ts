import react from "@vitejs/plugin-react";
import { defineConfig, minify, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";

const policy = [
  "default-src 'self'",
  "img-src 'self' blob: data:",
  // React Aria adds a style element of its own.
  "style-src 'self' 'unsafe-inline'",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** In the page itself, so that it holds on any static host. The dev server needs inline scripts. */
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: () => [
    { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: policy } },
  ],
};

/** tfjs makes its WASM threads from a function's source text, and they crash if that is minified. */
const minifyAllButThreads: Plugin = {
  name: "minify-all-but-threads",
  async renderChunk(source, { fileName, moduleIds }) {
    if (moduleIds.some((id) => id.endsWith("tfjs-backend-wasm-threaded-simd.js"))) return null;
    return (await minify(fileName, source, { module: true })).code;
  },
};

/** The page registers the service worker itself: see src/state/offline.ts. */
const offlineApp = VitePWA({
  injectRegister: false,
  manifest: {
    name: "SR Studio",
    short_name: "SR Studio",
    lang: "en-GB",
    theme_color: "#4f46e5",
    background_color: "#f5f5f6",
    icons: [{ src: "icon.svg", sizes: "any", type: "image/svg+xml" }],
  },
  workbox: {
    globPatterns: ["**/*"],
    globIgnores: ["icon.svg", "manifest.webmanifest"], // The plugin adds these itself.
    maximumFileSizeToCacheInBytes: 32e6, // The codec is one file of 15 MB.
    ignoreURLParametersMatching: [/./],
    navigateFallback: null,
    clientsClaim: true,
    inlineWorkboxRuntime: true,
  },
});

export default defineConfig({
  base: "./",
  // Routes live in the hash, so a missing file is a 404 here too, as on a static host.
  appType: "mpa",
  plugins: [react(), contentSecurityPolicy, offlineApp],
  build: { outDir: "dist/studio", target: "es2023", assetsInlineLimit: 0 },
  worker: {
    format: "es",
    plugins: () => [minifyAllButThreads],
    rolldownOptions: { output: { minify: false } },
  },
  server: {
    // These let the WASM backend use threads.
    headers: { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" },
  },
});
