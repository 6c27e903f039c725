/** The terms that explain themselves wherever they appear. */
export const glossary = {
  PSNR: "Peak signal-to-noise ratio: how close a picture is to the truth, in decibels. Higher is better. Half a decibel is visible; papers compete over a tenth.",
  SSIM: "Structural similarity: how well local contrast and structure match the truth, from 0 to 1. Higher is better.",
  LPIPS:
    "How different two pictures look to a pretrained network, which agrees with people better than PSNR does. Lower is better.",
  NIQE: "How far a picture's statistics are from those of natural photographs. It needs no truth. Lower is better.",
  Loss: "The error on the training patches, which each step tries to lower. Augmentations make it jump, so judge a model by PSNR.",
  Bicubic:
    "The usual way to enlarge a picture without a network, as MATLAB does it. It is the score to beat.",
  Δ: "The residual: how far each pixel of the result is from the truth, in grey levels out of 255.",
  EUM: "Epistemic uncertainty map: how much the result varies when parts of the network are switched off at random. Where it is high, the model is guessing.",
  "Hard map":
    "The pixels whose uncertainty is above Otsu's threshold, which splits the map into an easy and a hard part.",
  Harris:
    "A classic detector that sorts a picture's pixels into flat ones, edges and corners. EU-DC's first stage, IG-DC, takes edges and corners as hard.",
  MoA: "Mixture of Augmentations, from the CutBlur paper: each batch may get one of seven augmentations, drawn by weight.",
  HR: "High resolution: the sharp picture that the network should produce.",
  LR: "Low resolution: the small or degraded picture that the network is given.",
  Validation:
    "Pictures that the network never trains on. Scores come from these, so they say how it does on pictures it has not seen.",
};

export type TermName = keyof typeof glossary;
