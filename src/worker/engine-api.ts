export { sharedBackend as describe } from "./shared-engine";
