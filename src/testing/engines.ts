import type { Backend, Engine } from "../compute/engine";
import { openNodeEngine } from "../compute/open-engine-node";
import { offerSwiftShader } from "./swiftshader";

export const backends: Backend[] = ["wasm", "webgpu"];

export async function openTestEngine(backend: Backend): Promise<Engine> {
  if (backend === "webgpu") await offerSwiftShader();
  return openNodeEngine(backend);
}
