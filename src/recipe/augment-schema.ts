import { z } from "zod";

const share = (value: number, description: string) =>
  z.number().min(0).max(1).default(value).describe(description);
const betaShape = (value: number) =>
  z
    .number()
    .min(0.05)
    .max(20)
    .default(value)
    .describe("α of the Beta(α, α) that the mixing weight is drawn from.");
const boxSide = (value: number) => share(value, "The box's side, as a share of the patch's side.");

const toggle = <Shape extends z.ZodRawShape>(title: string, description: string, shape: Shape) =>
  z.strictObject({ enabled: z.boolean().default(false), ...shape }).meta({ title, description });

const weight = z
  .number()
  .min(0.01)
  .max(100)
  .default(1)
  .describe("How often it is drawn, against the others.");

/** Each batch gets at most one of these, drawn by weight. The defaults are those of CutBlur's code. */
export const methodsSchema = z.strictObject({
  cutblur: toggle(
    "CutBlur",
    "Pastes a box of the sharp target into the blurry input, so the network learns where not to sharpen.",
    { weight, side: boxSide(0.7) },
  ).prefault({}),
  blend: toggle("Blend", "Fades input and target towards one flat colour.", {
    weight,
    floor: share(0.6, "The least share of the picture that remains."),
  }).prefault({}),
  rgb: toggle("RGB permute", "Reorders the colour channels of input and target.", { weight }).prefault({}),
  mixup: toggle("Mixup", "Overlays each patch with another one from the batch.", {
    weight,
    alpha: betaShape(1.2),
  }).prefault({}),
  cutout: toggle("Cutout", "Turns single input pixels black and leaves them out of the loss.", {
    weight,
    rate: share(0.001, "The share of pixels that turn black."),
  }).prefault({}),
  cutoutBox: toggle("Box cutout", "Turns a whole box black and leaves it out of the loss. It harms.", {
    weight,
    side: boxSide(0.5),
  }).prefault({}),
  cutmix: toggle("CutMix", "Fills a box from the same place in another patch.", {
    weight,
    side: boxSide(0.7),
  }).prefault({}),
  cutmixup: toggle("CutMixup", "Applies Mixup only inside, or only outside, a box.", {
    weight,
    side: boxSide(0.7),
    alpha: betaShape(1.2),
  }).prefault({}),
});

/** What the CutBlur paper compares its methods with. Each is drawn on its own, beside the methods. */
export const controlsSchema = z.strictObject({
  hrInput: toggle("HR input", "Gives the network the sharp target itself as the input of some batches.", {
    probability: share(0.33, "The share of batches."),
  }).prefault({}),
  manifoldMixup: toggle("Manifold Mixup", "Mixes the features of two patches at a random depth. It harms.", {
    alpha: betaShape(2),
  }).prefault({}),
  shakeDrop: toggle("ShakeDrop", "Multiplies residual branches by random factors. It harms.", {
    rate: z.number().min(0).max(0.9).default(0.5).describe("How often the last branch is shaken."),
  }).prefault({}),
});

export const augmentSchema = z.strictObject({
  probability: share(0.5, "The share of batches that get one of the methods."),
  methods: methodsSchema.prefault({}),
  controls: controlsSchema.prefault({}),
});

export type Augment = z.infer<typeof augmentSchema>;
export type MethodName = keyof Augment["methods"];
export type ControlName = keyof Augment["controls"];

export const methodNames = methodsSchema.keyof().options;
export const controlNames = controlsSchema.keyof().options;

/** The seven of the paper's Mixture of Augmentations. */
export const moaNames = methodNames.filter((name) => name !== "cutoutBox");
