#!/usr/bin/env bash
# Packs Node and the libraries that the kernel tests, the benchmarks and the command line need, for a Linux x64 GPU host
# that has neither Node nor a network. There, in a copy of this repository:
#   tar xf tools.tar.xz && export PATH=$PWD/node_modules/.bin:$PATH
set -euo pipefail
out="$(realpath "${1:?usage: e2e/bench/pack.sh tools.tar.xz}")"
cd "$(dirname "$0")/../.."

tools=':is(#vitest, #tsx, #fast-check, [name="@jax-js/jax"])'
npm query ".prod:not(:root), $tools, $tools *, #onnxruntime-web, #onnxruntime-common" |
  node --print 'JSON.parse(fs.readFileSync(0)).map(({ location }) => location).join("\n")' |
  tar --create --exclude={'*.map','*.d.ts','*.md','*/miniprogram','*/dist/tf*.'{min,es2017,fesm}'*'} \
    --exclude='*/webgpu/dist/'{darwin,win32,linux-arm64}'*' --exclude='*/magick-wasm/dist/x64' \
    --exclude='*/onnxruntime-web/dist/ort'{.all,.webgl,.jspi,'*.js','*.jsep.*','*.jspi.*',-wasm-simd-threaded.wasm}'*' \
    --files-from=- node_modules/.bin --transform='s|^node$|node_modules/.bin/node|' -C "$(dirname "$(realpath "$(command -v node)")")" node |
  xz --threads=0 >"$out"
