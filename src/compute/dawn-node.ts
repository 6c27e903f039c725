let opened: Promise<GPU> | undefined;

/** WebGPU for Node, with the globals that a browser would have. */
export function openDawn(): Promise<GPU> {
  opened ??= load();
  return opened;
}

async function load(): Promise<GPU> {
  const { create, globals } = await import("webgpu");
  const gpu = create([]);
  Object.assign(globalThis, globals);
  // tfjs looks for `navigator.gpu`, and Node 20 has no `navigator`.
  globalThis.navigator ??= {} as Navigator;
  Object.assign(navigator, { gpu });
  return gpu;
}
