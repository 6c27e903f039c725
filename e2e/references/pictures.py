"""Writes src/image/fixtures: small files of every kind, each with the pixels that it must decode to.

The expected pixels are the arrays that the files were made from, or else what Pillow reads from them.
Run with Pillow, OpenCV and tifffile 2020.6.
"""

import io
import json
import struct
from pathlib import Path

import cv2
import numpy as np
import tifffile
from PIL import Image, ImageCms, ImageOps

FOLDER = Path(__file__).parents[2] / "src/image/fixtures"
HEIGHT, WIDTH = 5, 7
rng = np.random.default_rng(0)
deep = rng.integers(0, 65536, (HEIGHT, WIDTH, 4), dtype=np.uint16)
rgba = (deep >> 8).astype(np.uint8)
rgb, grey = rgba[..., :3], rgba[..., 0]
camera = deep[..., 0] >> 4
expected = {}


def expect(name, pixels, tolerance=0):
    pixels = np.atleast_3d(pixels)
    height, width, channels = pixels.shape
    expected[name] = dict(
        width=width, height=height, channels=channels, bits=8 * pixels.itemsize,
        tolerance=tolerance, samples=pixels.ravel().tolist(),
    )


def pillow(name, image, mode, tolerance=0, **options):
    image.save(FOLDER / name, **options)
    read = ImageOps.exif_transpose(Image.open(FOLDER / name))
    expect(name, np.array(read.convert(mode)), tolerance)


def tiff(name, pixels, result=None, tolerance=0, **options):
    tifffile.imwrite(FOLDER / name, pixels, metadata=None, software=False, **options)
    expect(name, pixels if result is None else result, tolerance)


def opencv(name, pixels, order):
    cv2.imwrite(str(FOLDER / name), pixels[..., order])
    expect(name, pixels)


def packed_tiff(name, levels, byteorder):
    """12 bits per sample: written as bytes, and then relabelled."""
    bits = (levels[..., None] >> np.arange(11, -1, -1) & 1).reshape(HEIGHT, -1)
    tiff(name, np.packbits(bits, axis=1), np.round(levels / 4095 * 65535).astype(np.uint16), byteorder=byteorder)
    data = bytearray((FOLDER / name).read_bytes())
    tags = tifffile.TiffFile(FOLDER / name).pages[0].tags
    struct.pack_into(byteorder + "I", data, tags["ImageWidth"].valueoffset, WIDTH)
    struct.pack_into(byteorder + "H", data, tags["BitsPerSample"].valueoffset, 12)
    (FOLDER / name).write_bytes(data)


def icc(space, gamma, primaries=()):
    """A version 2 display profile with a plain power curve."""
    xyz = lambda values: b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(v * 65536) for v in values))
    curve = b"curv\0\0\0\0" + struct.pack(">IH2x", 1, round(gamma * 256))
    d50 = xyz((0.9642, 1, 0.8249))
    tags = [(b"wtpt", d50)] + [(c + b"XYZ", xyz(p)) for c, p in zip((b"r", b"g", b"b"), primaries)]
    tags += [(c + b"TRC", curve) for c in ((b"r", b"g", b"b") if primaries else (b"k",))]
    table, data = struct.pack(">I", len(tags)), b""
    for name, body in tags:
        table += name + struct.pack(">II", 132 + 12 * len(tags) + len(data), len(body))
        data += body
    size = struct.pack(">I", 128 + len(table) + len(data))
    header = size + bytes(4) + b"\2\x10\0\0mntr" + space + b"XYZ " + bytes(12) + b"acsp" + bytes(28) + d50[8:]
    return header.ljust(128, b"\0") + table + data


def to_srgb(pixels, profile):
    source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
    return np.array(ImageCms.profileToProfile(Image.fromarray(pixels), source, SRGB, outputMode="RGB"))


def turned(orientation):
    exif = Image.Exif()
    exif[274] = orientation
    return exif


SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
ADOBE = icc(b"RGB ", 2.2, [(0.6097, 0.3111, 0.0195), (0.2053, 0.6257, 0.0609), (0.1492, 0.0632, 0.7446)])
MAC_GREY = icc(b"GRAY", 1.8)
FOLDER.mkdir(exist_ok=True)
colour, shades = Image.fromarray(rgb), Image.fromarray(grey)

for extension in ("png", "bmp", "tif", "jpg"):
    pillow(f"rgb.{extension}", colour, "RGB")
    pillow(f"grey.{extension}", shades, "L")
pillow("progressive.jpg", colour, "RGB", progressive=True)
pillow("lossy.webp", colour, "RGB")
pillow("alpha.webp", Image.fromarray(rgba), "RGBA", lossless=True, exact=True)
pillow("alpha.png", Image.fromarray(rgba), "RGBA")
pillow("alpha.tif", Image.fromarray(rgba), "RGBA", compression="tiff_lzw")
pillow("grey-alpha.png", Image.fromarray(rgba[..., :2]), "LA")
pillow("palette.png", colour.quantize(8), "RGBA", transparency=0)
pillow("pages.tif", colour, "RGB", save_all=True, append_images=[shades.resize((3, 3))])
pillow("animated.webp", colour, "RGB", save_all=True, append_images=[shades], lossless=True)
for extension in ("jpg", "tif"):
    pillow(f"cmyk.{extension}", Image.fromarray(rgba, "CMYK"), "RGB", tolerance=1)
for extension in ("png", "webp", "jpg"):
    pillow(f"turned.{extension}", colour, "RGB", exif=turned(6), lossless=True)

pillow("srgb-profile.png", colour, "RGB", icc_profile=SRGB.tobytes())
pillow("broken-profile.jpg", colour, "RGB", icc_profile=ADOBE[:150])
colour.save(FOLDER / "adobe-rgb.png", icc_profile=ADOBE)
expect("adobe-rgb.png", to_srgb(rgb, ADOBE), 1)
shades.save(FOLDER / "grey-profile.png", icc_profile=MAC_GREY)
expect("grey-profile.png", to_srgb(grey, MAC_GREY)[..., 0], 1)

for name in ("deep-rgb.png", "deep-rgb.tif"):
    opencv(name, deep[..., :3], [2, 1, 0])
for name in ("camera.png", "camera.tif"):
    opencv(name, camera[..., None], [0])
opencv("deep-alpha.png", deep, [2, 1, 0, 3])
tiff("deep-alpha.tif", deep, extrasamples=["unassalpha"])
packed_tiff("packed.tif", camera, "<")
packed_tiff("packed-big-endian.tif", camera, ">")
tiff("big-endian.tif", deep[..., :3], byteorder=">")
tiff("big-endian-deflate.tif", deep[..., :3], byteorder=">", compress=6, predictor=True)
# This tifffile takes its differences in the wrong byte order, so what counts is what libtiff reads.
expect("big-endian-deflate.tif", cv2.imread(str(FOLDER / "big-endian-deflate.tif"), cv2.IMREAD_UNCHANGED)[..., ::-1])
tiff("planar.tif", deep[..., :3].transpose(2, 0, 1), deep[..., :3], photometric="rgb", planarconfig="separate")
tiff("tiled.tif", deep[..., :3], tile=(16, 16), compress=6)
tiff("white-is-zero.tif", camera, 65535 - camera, photometric="miniswhite")
tiff("turned.tif", camera, np.rot90(camera, -1), extratags=[(274, "H", 1, 6)])
opacity = deep[..., 3:] | 0x8000
premultiplied = np.dstack([np.round(deep[..., :3] * (opacity / 65535)), opacity]).astype(np.uint16)
tiff("premultiplied.tif", premultiplied, np.dstack([deep[..., :3], opacity]), 1, extrasamples=["assocalpha"])
widen = lambda pixels: pixels.astype(np.uint16) * 257
muted = rgb // 4 + 96
tiff("deep-adobe-rgb.tif", widen(muted), widen(to_srgb(muted, ADOBE)), 257 * 2, extratags=[(34675, "B", len(ADOBE), ADOBE)])
tiff("deep-grey-profile.tif", widen(grey), widen(to_srgb(grey, MAC_GREY)[..., 0]), 257 * 2, extratags=[(34675, "B", len(MAC_GREY), MAC_GREY)])
tifffile.imwrite(FOLDER / "float.tif", camera.astype(np.float32))
tifffile.imwrite(FOLDER / "signed.tif", camera.astype(np.int16))


def resized(width, height):
    """Pillow's bicubic is MATLAB's but for the edges, so the picture is first set among its mirror images."""
    mirrored = np.pad(grey.astype(np.float32), ((2 * HEIGHT,) * 2, (2 * WIDTH,) * 2), "symmetric")
    box = (2 * WIDTH, 2 * HEIGHT, 3 * WIDTH, 3 * HEIGHT)
    values = np.array(Image.fromarray(mirrored).resize((width, height), Image.BICUBIC, box), float)
    return dict(width=width, height=height, values=values.round(3).ravel().tolist())


compressed = io.BytesIO()
colour.save(compressed, "JPEG", quality=30)
results = dict(files=expected, jpegAt30=np.array(Image.open(compressed)).ravel().tolist())
results["resized"] = [resized(*size) for size in [(14, 10), (3, 2), (2, 9), (1, 1)]]
(FOLDER / "expected.json").write_text(json.dumps(results, separators=(",", ":")) + "\n")
