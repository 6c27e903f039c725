// A few lines of code for each export, shown beside its download.

export interface UsageFacts {
  baseName: string;
  /** How much larger the output is than the file's input. */
  scale: number;
  /** What the input's sides must be divisible by. */
  sideMultiple: number;
}

/** `baseName` holds only letters, digits, dots, dashes and underscores, so it is safe in all three languages. */
export const usages = {
  safetensors: ({ baseName }: UsageFacts) =>
    `sr-studio upscale photo.png --weights ${baseName}.safetensors --out upscaled.png`,

  chainner: ({ baseName }: UsageFacts) => `# In chaiNNer: PyTorch → Load Model. In Python:
from spandrel import ModelLoader
model = ModelLoader().load_from_file("${baseName}.chainner.safetensors").eval()
output = model(picture)  # [1, 3, height, width], RGB in 0..1`,

  onnx: ({ baseName }: UsageFacts) => `# In chaiNNer: ONNX → Load Model. In Python:
import onnxruntime
session = onnxruntime.InferenceSession("${baseName}.onnx")
output = session.run(None, {"input": picture})[0].clip(0, 1)  # float32 [1, 3, height, width], RGB in 0..1`,

  tfjs: ({
    baseName,
    scale,
    sideMultiple,
  }: UsageFacts) => `// Serve ${baseName}.json and ${baseName}.bin from one folder.
import Upscaler from "upscaler";
const upscaler = new Upscaler({
  model: {
    path: "/${baseName}.json",
    modelType: "graph",
    scale: ${scale},${sideMultiple > 1 ? `\n    divisibilityFactor: ${sideMultiple},` : ""}
    inputRange: [0, 1],
    outputRange: [0, 1],
  },
});
const dataUrl = await upscaler.upscale(image);`,
};
