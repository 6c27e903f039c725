"""Runs the networks of architectures.py in float64, on weights and pictures that follow from a formula.

A fixture holds only digests of the results; src/testing/torch-reference.ts has the same formulas.
"""

import json
import math
from functools import partial, reduce
from pathlib import Path

import numpy as np
import torch

import architectures as nets

ROOT = Path(__file__).parents[2]


def noise(count, salt):
    """In −1..1."""
    i = np.arange(count, dtype=np.uint32)
    return torch.from_numpy((i * (i + np.uint32(salt)) * np.uint32(2654435761)) / 2**31 - 1)


def salt_of(name):
    return reduce(lambda total, letter: (31 * total + ord(letter)) % 65521, name, 0)


def formula(gain, offset, name, shape):
    values = noise(math.prod(shape), salt_of(name)).view(shape)
    if len(shape) > 1:
        values = values * gain / math.sqrt(math.prod(shape[1:]))
    else:
        values = 0.1 * values + offset * values.sign() if name.endswith("bias") else 0.5 + 0.25 * values
    return values.float().double().requires_grad_()


def digest(tensor):
    """Its length as a vector, and its products with two fixed vectors."""
    flat = tensor.detach().flatten()
    return [float(f"{value:.7g}") for value in (flat.norm(), *(flat @ noise(len(flat), salt) for salt in (5, 7)))]


def channels_last(x):
    return x.permute(0, 2, 3, 1)


def run(network, batch, height, width, gain, offset=0):
    picture = (noise(batch * height * width * 3, 1) / 2 + 0.5).view(batch, height, width, 3).float().double()
    net = nets.Layers(make=partial(formula, gain, offset))
    outputs = network(net, picture.requires_grad_().permute(0, 3, 1, 2))
    outputs = {name: channels_last(x) for name, x in (outputs if isinstance(outputs, dict) else {"image": outputs}).items()}
    result = dict(shape=list(picture.shape), gain=gain, offset=offset, outputs={name: digest(x) for name, x in outputs.items()})
    return net.state, picture, outputs, result


class Clearance(torch.overrides.TorchFunctionMode):
    """Notes how near to 0 the input of any ReLU comes, relative to its layer."""

    least = 1.0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        if function.__name__ in ("relu", "leaky_relu", "prelu"):
            self.least = min(self.least, (args[0].abs().min() / args[0].abs().mean()).item())
        return function(*args, **(kwargs or {}))


def with_gradients(network, batch, height, width, gain=1.5, offset=0, kept=None):
    """The loss is the sum of every output times a fixed pattern. `kept` thins out the tensors of a deep network.

    One value that float32 rounds to the other side of a ReLU moves a gradient by up to 1%, in PyTorch too. So we take
    the nearby gain that keeps clearest of 0. The discriminator has too many values for that; `offset` moves its biases.
    """

    def clearance(gain):
        with torch.no_grad(), Clearance() as seen:
            run(network, batch, height, width, gain, offset)
        return seen.least

    gain = max((gain + step / 128 for step in range(12)), key=clearance)
    state, picture, outputs, result = run(network, batch, height, width, gain, offset)
    sum(x.flatten() @ noise(x.numel(), salt_of(name)) for name, x in outputs.items()).backward()
    trained = [(name, tensor) for name, tensor in state.items() if tensor.requires_grad]
    chosen = [("input", picture), *trained[:: len(trained) // kept | 1 if kept else 1]]
    gradients = {name: digest(tensor.grad) for name, tensor in chosen}
    return dict(parameters=sum(tensor.numel() for _, tensor in trained), **result, gradients=gradients)


def in_frame(function, **options):
    """CutBlur's frame under our names, which keep the first layer at `head.0`."""

    def network(net, x, **settings):
        tensor = net.tensor
        net.tensor = lambda name, *shape: tensor(name.replace("head.1.", "head.0."), *shape)
        return function(net, x, **settings, **options)

    return network


# By our name: the network in CutBlur's frame, its published size, and a small one.
NETWORKS = {
    "compact": (in_frame(nets.compact, framed=True), dict(channels=64, convs=16), dict(channels=6, convs=2)),
    "edsr": (
        in_frame(nets.edsr, style="cutblur"),
        dict(channels=256, blocks=32, residualScale=0.1),
        dict(channels=6, blocks=2, residualScale=0.1),
    ),
    "srcnn": (nets.srcnn, dict(channels=64, mappedChannels=32), dict(channels=6, mappedChannels=5)),
    "carn": (in_frame(nets.carn, style="cutblur"), dict(channels=64, groups=3, blocks=3), dict(channels=6, groups=2, blocks=2)),
    "carn-m": (in_frame(nets.carn_original, mobile=True, framed=True), {}, {}),
    "carn-original": (in_frame(nets.carn_original, mobile=False, framed=True), {}, None),
    "rcan": (
        in_frame(nets.rcan, style="cutblur"),
        dict(channels=64, groups=10, blocks=20, reduction=16),
        dict(channels=8, groups=2, blocks=2, reduction=2),
    ),
    "rdn": (
        in_frame(nets.rdn, framed=True),
        dict(channels=64, growth=64, blocks=16, convs=8),
        dict(channels=6, growth=4, blocks=2, convs=2),
    ),
    "rrdb": (in_frame(nets.rrdb, framed=True), dict(channels=64, growth=32, blocks=23), dict(channels=8, growth=4, blocks=1)),
    "span": (in_frame(nets.span, framed=True), dict(channels=48, normalises=0), dict(channels=6, normalises=0)),
    "eudc": (
        in_frame(nets.eudc, framed=True),
        dict(channels=64, easyBlocks=5, hardBlocks=15, light=0),
        dict(channels=8, easyBlocks=1, hardBlocks=1, light=0),
    ),
    "eudc-s": (
        in_frame(nets.eudc, framed=True),
        dict(channels=24, easyBlocks=2, hardBlocks=10, light=1),
        dict(channels=8, easyBlocks=1, hardBlocks=2, light=1),
    ),
}


def small_networks():
    scales = {"compact": 3, "edsr": 4, "rdn": 4, "eudc": 4, "eudc-s": 4}
    for name, (network, _, settings) in NETWORKS.items():
        if settings is not None:
            scale = scales.get(name, 2)
            result = with_gradients(partial(network, scale=scale, **settings), 2, 4 * scale, 6 * scale)
            yield dict(name=name, scale=scale, settings=settings, **result)
    yield dict(name="discriminator", **with_gradients(nets.discriminator, 2, 64, 64, offset=1.5))


def published_sizes():
    """With no settings given, so that our defaults are checked too."""
    for name, (network, settings, _) in NETWORKS.items():
        yield dict(name=name, scale=4, **with_gradients(partial(network, scale=4, **settings), 1, 20, 28, gain=1, kept=12))
    yield dict(name="discriminator", **with_gradients(nets.discriminator, 2, 128, 128, offset=3, kept=12))


def checkpoint(title, function, name, scale, settings, entry="lr", choices={}, assumed=[], **options):
    """Another tool's file: its tensors' names and shapes, what import should make of them, and the output."""
    state, _, _, result = run(partial(function, scale=scale, **settings, **options), 1, 12, 24, 1.5)
    tensors = {
        key: list(tensor.shape) if tensor.requires_grad else dict(shape=list(tensor.shape), values=tensor.flatten().tolist())
        for key, tensor in state.items()
    }
    spec = dict(name=name, scale=scale, entry=entry, settings=settings)
    return dict(title=title, spec=spec, choices=choices, assumed=assumed, **result, tensors=tensors)


def checkpoints():
    yield checkpoint("Real-ESRGAN's Compact", nets.compact, "compact-s", 4, dict(channels=6, convs=2))
    yield checkpoint("Compact at ×1", nets.compact, "compact-s", 1, dict(channels=6, convs=1))

    esrgan = partial(checkpoint, function=nets.rrdb, name="rrdb", settings=dict(channels=6, growth=4, blocks=1))
    yield esrgan("Real-ESRGAN", scale=4, settings=dict(channels=6, growth=4, blocks=2))
    yield esrgan("Real-ESRGAN at ×2, which unshuffles", scale=2)
    yield esrgan("Real-ESRGAN at ×1, which unshuffles", scale=1)
    yield esrgan("ESRGAN and BSRGAN", scale=4, style="esrgan")
    yield esrgan("old ESRGAN", scale=4, style="old")
    yield esrgan("old ESRGAN at ×1", scale=1, style="old")
    yield esrgan("old ESRGAN at ×2", scale=2, style="old", assumed=["scale"])
    yield esrgan("old ESRGAN at ×3", scale=3, style="old", assumed=["scale"], choices=dict(scale=3))

    def edsr(title, scale, style, residual=1, **options):
        settings = dict(channels=6, blocks=2, residualScale=residual)
        return checkpoint(title, nets.edsr, "edsr-baseline", scale, settings, assumed=["residualScale"], style=style, **options)

    yield edsr("EDSR", 3, "edsr")
    yield edsr("EDSR with another residual scale", 2, "edsr", 0.1, choices=dict(residualScale=0.1))
    yield edsr("BasicSR's EDSR", 4, "basicsr")
    yield edsr("CutBlur's EDSR", 4, "cutblur", entry="nearest")
    yield edsr("CutBlur's EDSR at ×1", 1, "cutblur")

    rcan = partial(checkpoint, function=nets.rcan, name="rcan", settings=dict(channels=8, groups=2, blocks=2, reduction=4))
    yield rcan("RCAN", scale=2, style="edsr")
    yield rcan("RCAN with no mean shift", scale=2, style="bare")
    yield rcan("BasicSR's RCAN", scale=4, style="basicsr")
    yield rcan("CutBlur's RCAN", scale=3, style="cutblur", entry="nearest")

    yield checkpoint("CutBlur's CARN", nets.carn, "carn", 2, dict(channels=6, groups=2, blocks=3), "nearest", style="cutblur")
    yield checkpoint("CARN for one scale", nets.carn_original, "carn-original", 2, dict(mobile=0))
    yield checkpoint(
        "CARN-M for three scales", nets.carn_original, "carn-m", 3, dict(mobile=1), choices=dict(scale=3), assumed=["scale"], multi_scale=True
    )

    rdn = partial(checkpoint, function=nets.rdn, name="rdn", settings=dict(channels=6, growth=4, blocks=2, convs=3), assumed=["range"])
    yield rdn("RDN", scale=4)
    yield rdn("RDN trained on 0..1", scale=3, choices=dict(range=1), white=1)

    srcnn = partial(checkpoint, function=nets.srcnn, name="srcnn", settings=dict(channels=6, mappedChannels=5), entry="bicubic", assumed=["scale"])
    yield srcnn("SRCNN", scale=2)
    yield srcnn("SRCNN for luma", scale=4, choices=dict(scale=4), grey=True)

    yield checkpoint("SPAN", nets.span, "span", 2, dict(channels=4, normalises=1), spread=True)
    yield checkpoint("SPAN with no_norm", nets.span, "span", 4, dict(channels=4, normalises=0), spread=True)


def write(path, cases):
    """One case on each line."""
    lines = (json.dumps(case, separators=(",", ":"), ensure_ascii=False) for case in cases)
    (ROOT / path).parent.mkdir(exist_ok=True)
    (ROOT / path).write_text("[\n" + ",\n".join(lines) + "\n]\n")


if __name__ == "__main__":
    write("src/models/fixtures/networks.json", small_networks())
    write("src/weights/fixtures/checkpoints.json", checkpoints())
    write("e2e/conformance/fixtures/networks.json", published_sizes())
