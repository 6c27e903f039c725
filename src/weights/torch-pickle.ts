// PyTorch's pickles, read as data. A pickle can name any Python function; here a name is only a key into
// the short list below, so a file never runs code.
import { BufferReader, Parser } from "pickleparser";
import { z } from "zod";
import { sizeOf, type WeightTensor } from "../models/parameters";
import { type ElementType, elementTypes } from "./element-types";
import { damaged, WeightsError } from "./errors";

const storageTypes = new Map<string, ElementType>([
  ["torch.DoubleStorage", elementTypes.F64],
  ["torch.FloatStorage", elementTypes.F32],
  ["torch.HalfStorage", elementTypes.F16],
  ["torch.BFloat16Storage", elementTypes.BF16],
  ["torch.LongStorage", elementTypes.I64],
  ["torch.IntStorage", elementTypes.I32],
  ["torch.ByteStorage", elementTypes.U8],
  ["torch.BoolStorage", elementTypes.BOOL],
]);

const natural = z.int().min(0);
/** "storage", type, key, device, length and, in the legacy form, a view: key, offset, length. */
const storageId = z
  .tuple([z.literal("storage"), z.string(), z.string(), z.string(), natural])
  .rest(z.tuple([z.string(), natural, natural]).nullable());
/** Storage, offset, shape, strides, and what only training needs. */
const tensorArguments = z
  .tuple([z.object({ key: z.string(), start: natural }), natural, z.array(natural), z.array(natural)])
  .rest(z.unknown());

/** A view into a storage, whose data lies outside the pickle. */
export class PickledTensor {
  constructor(
    readonly storageKey: string,
    private readonly offset: number,
    readonly shape: readonly number[],
    private readonly strides: readonly number[],
  ) {
    // A pickle can set properties, which would get round the checks of these.
    Object.freeze(this);
  }

  /** Slices, transposes and channels-last tensors are saved as strides over a shared storage. */
  gather(storage: Float32Array): WeightTensor {
    const { shape, strides, offset } = this;
    const last = shape.reduce((index, side, axis) => index + (side - 1) * strides[axis], offset);
    if (sizeOf(shape) > 0 && !(last < storage.length)) throw damaged("a tensor reaches past its data");
    const values = new Float32Array(sizeOf(shape));
    const position = shape.map(() => 0);
    for (let index = 0, source = offset; index < values.length; index++) {
      values[index] = storage[source];
      for (let axis = shape.length - 1; axis >= 0; axis--) {
        source += strides[axis];
        if (++position[axis] < shape[axis]) break;
        source -= shape[axis] * strides[axis];
        position[axis] = 0;
      }
    }
    return { shape, values };
  }
}

function rebuildTensor(...values: unknown[]): PickledTensor {
  const [storage, offset, shape, strides] = tensorArguments.parse(values);
  return new PickledTensor(storage.key, storage.start + offset, shape, strides);
}

/** Python 2 passes the items; Python 3 sets them afterwards. */
const orderedDict = (items?: unknown) => new Map(items as [unknown, unknown][] | undefined);

const functions = new Map<string, (...values: unknown[]) => unknown>([
  ["collections.OrderedDict", orderedDict],
  ["typing.OrderedDict", orderedDict],
  ["torch._utils._rebuild_tensor", rebuildTensor],
  ["torch._utils._rebuild_tensor_v2", rebuildTensor],
  ["torch._utils._rebuild_parameter", (tensor) => tensor],
]);

/** The library takes one length as signed, so a damaged file could send it backwards for ever. */
class ForwardReader extends BufferReader {
  override skip(length: number): void {
    if (length < 0) throw new RangeError("A negative length.");
    super.skip(length);
  }
}

/** Reads pickles one after another, and notes the type of each storage that they mention. */
export class TorchUnpickler {
  readonly storages = new Map<string, ElementType>();
  private readonly reader: ForwardReader;

  constructor(bytes: Uint8Array) {
    this.reader = new ForwardReader(bytes);
  }

  get position(): number {
    return this.reader.position;
  }

  /** Dictionaries come back as maps, and tensors as `PickledTensor`. */
  next(): unknown {
    const parser = new Parser({
      unpicklingTypeOfDictionary: "Map",
      nameResolver: { resolve: (module, name) => allowed(`${module}.${name}`) },
      persistentResolver: { resolve: (id: unknown) => this.noteStorage(id) },
    });
    try {
      return parser.read(this.reader);
    } catch (error) {
      throw error instanceof WeightsError ? error : damaged("its list of tensors cannot be read");
    }
  }

  private noteStorage(id: unknown): { key: string; start: number } {
    const [tag, storageClass, ...rest] = id as [string, () => unknown];
    const [, typeName, key, , , view] = storageId.parse([tag, storageClass(), ...rest]);
    const type = storageTypes.get(typeName);
    if (!type) throw damaged("a storage has no type");
    this.storages.set(key, type);
    return { key, start: view?.[1] ?? 0 };
  }
}

/** Always a new function, because a pickle can set properties on what it is given. */
function allowed(name: string): (...values: unknown[]) => unknown {
  if (storageTypes.has(name)) return () => name;
  const known = functions.get(name);
  if (known) return (...values) => known(...values);
  throw new WeightsError(
    `It asks for the Python object ${JSON.stringify(name.slice(0, 100))}, and only plain tensors are read. ` +
      "If you trust the file, load it in PyTorch and save the network's state_dict() alone.",
  );
}
