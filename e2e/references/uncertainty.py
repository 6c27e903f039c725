"""Reference values for src/uncertainty, from OpenCV, scikit-image and SciPy.

    python e2e/references/uncertainty.py          writes src/uncertainty/fixtures/references.json
    python e2e/references/uncertainty.py FOLDER   prints the figures of e2e/conformance/uncertainty.test.ts
"""

import json
import sys
from pathlib import Path

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter
from scipy.stats import spearmanr
from skimage.filters import threshold_otsu


def harris_components(luma):
    """0 flat, 1 edge, 2 corner."""
    response = cv2.cornerHarris(luma.astype(np.float32), 3, 3, 0.04)
    return 2 * (response > 0.01 * response.max()) + (response < -0.001 * response.max())


def luma_of(rgb):
    return 16 + rgb @ np.array([65.481, 128.553, 24.966]) / 255


def drawing(rng, width, height):
    """Overlapping boxes and discs, slightly blurred."""
    canvas = np.full((height, width, 3), 90, np.uint8)
    for _ in range(3):
        x, y = int(rng.integers(width)), int(rng.integers(height))
        cv2.rectangle(canvas, (x, y), (x + 11, y + 8), rng.integers(256, size=3).tolist(), -1)
        cv2.circle(canvas, (y, x), 5, rng.integers(256, size=3).tolist(), -1)
    return gaussian_filter(canvas, (0.6, 0.6, 0))


def fixtures():
    rng = np.random.default_rng(7)
    harris = []
    for width, height in [(24, 24), (24, 24), (31, 13)]:
        rgb = drawing(rng, width, height)
        components = harris_components(luma_of(rgb))
        harris.append(dict(width=width, height=height, rgb=rgb.ravel().tolist(), components=components.ravel().tolist()))
    populations = [
        rng.exponential(12, 5000),
        np.concatenate([rng.normal(60, 9, 3000), rng.normal(170, 25, 800)]),
        rng.choice([3, 4, 200], 50),
        np.full(10, 77),
    ]
    otsu = []
    for population in populations:
        levels = population.clip(0, 255).astype(np.uint8)
        otsu.append(dict(histogram=np.bincount(levels, minlength=256).tolist(), threshold=int(threshold_otsu(levels))))
    spearman = []
    for steps, slope in [(1000, 1), (4, 1), (8, -2)]:
        a = rng.random(150)
        a, b = np.floor(a * steps), np.floor((slope * a + rng.random(150) + 2) * steps)
        spearman.append(dict(map=a.tolist(), error=b.tolist(), correlation=spearmanr(a, b).statistic))
    return dict(harris=harris, otsu=otsu, spearman=spearman)


if len(sys.argv) > 1:
    for path in sorted(Path(sys.argv[1]).glob("*.png")):
        rgb = cv2.imread(str(path))[..., ::-1]
        _, edges, corners = np.bincount(harris_components(luma_of(rgb)).ravel())
        print(f'["{path.stem}", {edges}, {corners}, {threshold_otsu(rgb[..., 1])}],')
else:
    target = Path(__file__).parents[2] / "src/uncertainty/fixtures/references.json"
    target.write_text(json.dumps(fixtures(), separators=(",", ":")) + "\n")
