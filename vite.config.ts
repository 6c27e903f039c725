import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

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

export default defineConfig({
  base: "./",
  plugins: [react(), contentSecurityPolicy],
  build: { outDir: "dist/studio", target: "es2023", assetsInlineLimit: 0 },
  worker: {
    format: "es",
    // tfjs makes its WASM threads from a function's source text, which must keep its variables' names.
    rolldownOptions: { output: { minify: false } },
  },
  server: {
    // These let the WASM backend use threads.
    headers: { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" },
  },
});
