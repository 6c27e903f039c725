import type { EngineInfo } from "../compute/engine";
import { sharedEngine } from "./shared-engine";

export const describe = async (): Promise<EngineInfo> => (await sharedEngine()).info;
