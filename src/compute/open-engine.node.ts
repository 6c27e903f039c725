import type { BackendChoice, Engine, TuningStore } from "./engine";
import { openEngine } from "./open-engine";

export function openNodeEngine(choice: BackendChoice, tuning?: TuningStore): Promise<Engine> {
  return openEngine({ choice, tuning });
}
