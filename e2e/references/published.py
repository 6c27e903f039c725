"""PyTorch's pictures from two published weights files. Usage: published.py FOLDER_OF_THE_FILES"""

import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image

import architectures as nets

FOLDER = Path(__file__).parents[2] / "e2e/conformance/fixtures"


def upscale(file, picture, scale):
    state = torch.load(file, map_location="cpu")
    x = torch.from_numpy(np.array(picture.convert("RGB"))).permute(2, 0, 1)[None] / 255
    if "params" in state:
        y = nets.compact(nets.Layers(state["params"]), x, scale, channels=64, convs=16)
    else:
        y = nets.carn_original(nets.Layers(state), x, scale, mobile=True, multi_scale=True)
    return Image.fromarray((255 * y[0].clamp(0, 1)).round().byte().permute(1, 2, 0).numpy())


if __name__ == "__main__":
    for name, scale in [("carn_m", 2), ("carn_m", 3), ("carn_m", 4), ("realesr-animevideov3", 4)]:
        result = upscale(Path(sys.argv[1]) / f"{name}.pth", Image.open(FOLDER / "photo.png"), scale)
        result.save(FOLDER / f"photo-{name}-x{scale}.png", optimize=True)
