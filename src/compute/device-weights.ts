import type { Tensor } from "@tensorflow/tfjs-core";
import { type Parameter, sizeOf, type Weights } from "../models/parameters";
import { ALIGNMENT, type DeviceArray, type Engine } from "./engine";

/** By name. Filters are [kernel, kernel, in/groups, out] here, which only `evaluate` needs to know. */
export type WeightTensors = ReadonlyMap<string, Tensor>;

/** A parameter's place in the flat array. */
export interface Slot {
  name: string;
  /** PyTorch's. */
  shape: readonly number[];
  deviceShape: readonly number[];
  offset: number;
}

/** A network's parameters in one flat device array, so that one kernel can update them all. */
export class DeviceWeights {
  readonly slots: Slot[] = [];
  readonly array: DeviceArray;

  constructor(engine: Engine, parameters: readonly Pick<Parameter, "name" | "shape">[]) {
    let offset = 0;
    for (const { name, shape } of parameters) {
      const deviceShape = shape.length === 4 ? [shape[2], shape[3], shape[1], shape[0]] : shape;
      this.slots.push({ name, shape, deviceShape, offset });
      offset += Math.ceil(sizeOf(shape) / ALIGNMENT) * ALIGNMENT;
    }
    this.array = engine.allocate(Math.max(offset, ALIGNMENT));
  }

  write(weights: Weights): void {
    this.array.write(this.flatten(weights));
  }

  async read(): Promise<Weights> {
    return this.unflatten(await this.array.read());
  }

  /** Inside a program. */
  load(): WeightTensors {
    return new Map(
      this.slots.map(({ name, deviceShape, offset }) => [name, this.array.load(deviceShape, offset, true)]),
    );
  }

  /** Lays out the entries named `prefix` + parameter as the device holds them. */
  flatten(weights: Weights, prefix = ""): Float32Array {
    const flat = new Float32Array(this.array.length);
    for (const slot of this.slots) {
      const name = prefix + slot.name;
      const values = weights.get(name)?.values;
      if (values?.length !== sizeOf(slot.shape)) {
        const found = values ? `has ${values.length} values` : "is missing";
        throw new Error(
          `"${name}" ${found}, but must be ${slot.shape.join("×")}. Use this network's weights.`,
        );
      }
      forEachPlace(slot, (index, place) => {
        flat[place] = values[index];
      });
    }
    return flat;
  }

  unflatten(flat: Float32Array, prefix = ""): Weights {
    const weights: Weights = new Map();
    for (const slot of this.slots) {
      const values = new Float32Array(sizeOf(slot.shape));
      forEachPlace(slot, (index, place) => {
        values[index] = flat[place];
      });
      weights.set(prefix + slot.name, { shape: slot.shape, values });
    }
    return weights;
  }

  dispose(): void {
    this.array.dispose();
  }
}

/** Pairs each index in PyTorch's order with its place in the flat array. */
function forEachPlace({ shape, offset }: Slot, visit: (index: number, place: number) => void): void {
  const [outputs, inputs, taps] =
    shape.length === 4 ? [shape[0], shape[1], shape[2] * shape[3]] : [sizeOf(shape), 1, 1];
  let index = 0;
  for (let output = 0; output < outputs; output++) {
    for (let input = 0; input < inputs; input++) {
      for (let tap = 0; tap < taps; tap++) visit(index++, offset + (tap * inputs + input) * outputs + output);
    }
  }
}
