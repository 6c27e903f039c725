import { ALIGNMENT, type Program } from "../engine";
import { type Device, requireFit } from "./device";
import { type Dispatch, MAX_COST_PER_SUBMIT, type Region } from "./dispatch";
import { dropDeadWork, shareSlabs, storeInPlace } from "./plan";

interface Command {
  pipeline: GPUComputePipeline;
  group: GPUBindGroup;
  workgroups: Dispatch["workgroups"];
}

export function requireBindable(device: Device, dispatches: readonly Dispatch[]): void {
  const { maxStorageBufferBindingSize } = device.gpu.limits;
  for (const { region } of dispatches.flatMap(({ bindings }) => bindings)) {
    requireFit(region.size, maxStorageBufferBindingSize);
  }
}

/** Gives a trace its pipelines and buffers. Running the result creates neither, and involves no tfjs. */
export async function link(device: Device, traced: readonly Dispatch[]): Promise<Program> {
  const dispatches = storeInPlace(dropDeadWork(traced));
  requireBindable(device, dispatches);
  const pipelines = await Promise.all(dispatches.map(({ code, name }) => device.pipeline(code, name)));
  await device.check();
  await device.requireMemory(
    dispatches.flatMap(({ bindings }) => bindings.flatMap(({ region }) => region.home?.buffer ?? [])),
  );

  const buffers: GPUBuffer[] = [];
  const dispose = () => {
    for (const buffer of buffers.splice(0)) device.destroyBuffer(buffer);
  };
  const { result: commands, done } = device.attempt(() => {
    const bind = place(device, dispatches, buffers);
    return dispatches.map(({ bindings, workgroups }, index) => {
      const entries = bindings.map(({ region }, binding) => ({ binding, resource: bind(region) }));
      const pipeline = pipelines[index];
      return {
        pipeline,
        workgroups,
        group: device.gpu.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
      };
    });
  });
  await done.catch((error) => {
    dispose();
    throw error;
  });

  const submits = splitByCost(commands, dispatches);
  return {
    run() {
      for (const submit of submits) device.submit((encoder) => replay(encoder, submit));
    },
    dispatches: dispatches.length,
    bytes: buffers.reduce((bytes, { size }) => bytes + size, 0),
    dispose,
  };
}

/** Creates the `buffers` for temporaries and constants, and returns where each region lies. */
function place(device: Device, dispatches: readonly Dispatch[], buffers: GPUBuffer[]) {
  const create = (size: number) => buffers[buffers.push(device.createBuffer(size)) - 1];
  const slabs = shareSlabs(dispatches);
  const slabBuffers = new Map([...new Set(slabs.values())].map((slab) => [slab, create(slab.size)]));
  const homes = new Map(
    [...slabs].map(([region, slab]) => [region, { buffer: slabBuffers.get(slab), offset: 0 }]),
  );

  const regions = new Set(dispatches.flatMap(({ bindings }) => bindings.map(({ region }) => region)));
  const constants = [...regions].filter(({ contents }) => contents);
  const room = ({ size }: Region) => Math.ceil(size / (4 * ALIGNMENT)) * 4 * ALIGNMENT;
  const buffer = create(constants.reduce((size, constant) => size + room(constant), 0));
  let offset = 0;
  for (const constant of constants) {
    device.gpu.queue.writeBuffer(buffer, offset, constant.contents as ArrayBuffer);
    homes.set(constant, { buffer, offset });
    offset += room(constant);
  }
  return (region: Region) =>
    ({ ...(region.home ?? homes.get(region)), size: region.size }) as GPUBufferBinding;
}

function splitByCost(commands: readonly Command[], dispatches: readonly Dispatch[]): Command[][] {
  const submits: Command[][] = [];
  let spent = Number.POSITIVE_INFINITY;
  for (const [index, { cost }] of dispatches.entries()) {
    if (spent + cost > MAX_COST_PER_SUBMIT) {
      submits.push([]);
      spent = 0;
    }
    submits[submits.length - 1].push(commands[index]);
    spent += cost;
  }
  return submits;
}

function replay(encoder: GPUCommandEncoder, commands: readonly Command[]): void {
  const pass = encoder.beginComputePass();
  for (const { pipeline, group, workgroups } of commands) {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(...workgroups);
  }
  pass.end();
}
