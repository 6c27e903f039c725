"""Writes src/metrics/fixtures: what scikit-image, SciPy and torchvision give for inputs made by a formula."""

import json
from pathlib import Path

import numpy as np
import torch
import torchvision
from scipy import stats
from skimage.color import rgb2ycbcr
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

FOLDER = Path(__file__).parents[2] / "src/metrics/fixtures"


def noise(count, salt):
    """In 0..1. The same as `noise` in src/testing/noise-pictures.ts."""
    i = np.arange(count, dtype=np.uint32)
    return (i * (i + np.uint32(salt)) * np.uint32(2654435761)) / 2**32


def pictures(width, height, white=255):
    reference = noise(width * height * 3, 1)
    blend = 0.8 * reference + 0.2 * noise(width * height * 3, 3)
    return [np.floor(values * white).reshape(height, width, 3) / white for values in (blend, reference)]


def scores(planes, border):
    a, b = (np.atleast_3d(plane)[border : plane.shape[0] - border, border : plane.shape[1] - border] for plane in planes)
    options = dict(data_range=255, gaussian_weights=True, use_sample_covariance=False)
    ssims = [structural_similarity(a[..., c], b[..., c], **options) for c in range(a.shape[2])]
    return dict(psnr=peak_signal_noise_ratio(b, a, data_range=255), ssim=np.mean(ssims))


def fill(name):
    """A classifier's feature layers, with weights from the formula, and the shapes that its file would hold."""
    with torch.device("meta"):
        features = getattr(torchvision.models, name)().features
    features.to_empty(device="cpu")
    for tensor in features.parameters():
        gain = np.sqrt(6 / tensor[0].numel()) if tensor.dim() == 4 else 0.1
        tensor.data = torch.tensor((2 * noise(tensor.numel(), 5) - 1) * gain).float().reshape(tensor.shape)
    return features, {f"features.{key}": list(tensor.shape) for key, tensor in features.state_dict().items()}


def as_batch(picture):
    return torch.tensor(picture).float().permute(2, 0, 1)[None]


def per_channel(*values):
    return torch.tensor(values).reshape(1, 3, 1, 1)


def lpips(name, taps):
    features, shapes = fill(name)
    x = torch.cat([as_batch(picture) for picture in pictures(45, 35)])
    x = (2 * x - 1 - per_channel(-0.030, -0.088, -0.188)) / per_channel(0.458, 0.448, 0.450)
    distance, channels = 0, []
    for index, layer in enumerate(features[: taps[-1] + 1]):
        x = layer(x)
        if index in taps:
            a, b = x / (x.norm(dim=1, keepdim=True) + 1e-10)
            distance += float(((a - b).square().mean((1, 2)).numpy() * noise(len(a), 7)).sum())
            channels.append(len(a))
    return dict(shapes=shapes, channels=channels, distance=distance)


def perceptual():
    features, shapes = fill("vgg19")
    x = (as_batch(pictures(16, 16)[0]) - per_channel(0.485, 0.456, 0.406)) / per_channel(0.229, 0.224, 0.225)
    return dict(shapes=shapes, firstFeatures=features[:35](x).flatten()[:16].tolist())


torch.set_grad_enabled(False)
shallow, deep = pictures(37, 29), pictures(37, 29, 65535)
luma = lambda pair: [rgb2ycbcr(picture)[..., 0] for picture in pair]
references = dict(
    y=scores(luma(shallow), 2),
    roundedY=scores([np.floor(plane + 0.5) for plane in luma(shallow)], 2),
    rgb=scores([255 * picture for picture in shallow], 8),
    grey=scores([255 * picture[..., 0] for picture in shallow], 2),
    deepY=scores(luma(deep), 2),
    criticalT={seeds: stats.t.ppf(0.975, seeds - 1) for seeds in (2, 3, 4, 5, 10, 101)},
    lpips=dict(
        alex=lpips("alexnet", [1, 4, 7, 9, 11]),
        vgg=lpips("vgg16", [3, 8, 15, 22, 29]),
        squeeze=lpips("squeezenet1_1", [1, 4, 7, 9, 10, 11, 12]),
    ),
    vgg19=perceptual(),
)
FOLDER.mkdir(exist_ok=True)
(FOLDER / "references.json").write_text(json.dumps(references, separators=(",", ":")) + "\n")

# In the form of NIQE's statistics, but not its values.
bell = stats.norm.pdf(np.arange(-3, 4), scale=7 / 6)
np.savez_compressed(
    FOLDER / "statistics.npz",
    mu_pris_param=np.arange(36.0)[None] / 36,
    cov_pris_param=np.eye(36),
    gaussian_window=np.outer(bell, bell) / bell.sum() ** 2,
)
