import type { Backend, Engine } from "../compute/engine";
import { openNodeEngine } from "../compute/open-engine-node";

export const backends: Backend[] = ["wasm"];

export function openTestEngine(backend: Backend): Promise<Engine> {
  return openNodeEngine(backend);
}
