// Loaded before the command line. On SIGUSR2 it destroys the GPU device, which is how WebGPU simulates a loss.
import { globals } from "webgpu";

const { prototype } = globals.GPUAdapter;
const { requestDevice } = prototype;
let device;

prototype.requestDevice = async function (descriptor) {
  device = await requestDevice.call(this, descriptor);
  return device;
};
process.on("SIGUSR2", () => device.destroy());
