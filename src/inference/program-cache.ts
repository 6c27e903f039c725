import type { CompileOptions, DeviceArray, Engine, Program } from "../compute/engine";

/** The arrays and programs that serve one shape of tile, in the order they were made. */
export class Kit {
  readonly arrays: DeviceArray[] = [];
  readonly programs: Program[] = [];

  constructor(
    private readonly engine: Engine,
    private readonly options: CompileOptions,
  ) {}

  allocate(length: number): DeviceArray {
    const array = this.engine.allocate(length);
    this.arrays.push(array);
    return array;
  }

  async compile(body: () => void): Promise<void> {
    this.programs.push(await this.engine.compile(body, this.options));
  }

  get bytes(): number {
    const floats = this.arrays.reduce((sum, array) => sum + array.length, 0);
    return this.programs.reduce(
      (sum, program) => sum + program.bytes,
      floats * Float32Array.BYTES_PER_ELEMENT,
    );
  }

  dispose(): void {
    for (const resource of [...this.programs, ...this.arrays]) resource.dispose();
  }
}

const MOST_KITS = 24;
const MOST_BYTES = 288 * 2 ** 20;

/** Keeps the kits that were used last, within a bound on their number and their memory. */
export class ProgramCache {
  private readonly kits = new Map<string, Kit>();

  constructor(
    private readonly engine: Engine,
    private readonly options: CompileOptions,
  ) {}

  /** The kit stays valid until the next call. Room for `expectedBytes` is made before a new one is built. */
  async get(key: string, expectedBytes: number, build: (kit: Kit) => Promise<void>): Promise<Kit> {
    const kit = this.kits.get(key) ?? (await this.make(expectedBytes, build));
    this.kits.delete(key);
    this.kits.set(key, kit);
    return kit;
  }

  clear(): void {
    for (const kit of this.kits.values()) kit.dispose();
    this.kits.clear();
  }

  private async make(expectedBytes: number, build: (kit: Kit) => Promise<void>): Promise<Kit> {
    let bytes = [...this.kits.values()].reduce((sum, kit) => sum + kit.bytes, expectedBytes);
    for (const [key, oldest] of this.kits) {
      if (bytes <= MOST_BYTES && this.kits.size < MOST_KITS) break;
      bytes -= oldest.bytes;
      oldest.dispose();
      this.kits.delete(key);
    }
    const kit = new Kit(this.engine, this.options);
    try {
      await build(kit);
      return kit;
    } catch (error) {
      kit.dispose();
      throw error;
    }
  }
}
