"""Every network in PyTorch, under the layer names of the tools that publish weights for it.

Each is a function of `Layers` and an NCHW picture in 0..1. Nothing here is derived from src/models.
"""

from functools import partial

import torch
import torch.nn.functional as F

MEAN = torch.tensor([0.4488, 0.4371, 0.4040], dtype=torch.float64)
lrelu = partial(F.leaky_relu, negative_slope=0.2)


class Layers:
    """Layers on a state dict. A tensor that it lacks comes from `make(name, shape)`."""

    def __init__(self, state=(), make=None):
        self.state, self.make = dict(state), make

    def tensor(self, name, *shape):
        if name not in self.state:
            self.state[name] = self.make(name, shape)
        assert self.state[name].shape == shape, name
        return self.state[name]

    def conv(self, name, x, width=None, kernel=3, groups=1, bias=True, stride=1, padding=None):
        width = width or x.shape[1]
        weight = self.tensor(f"{name}.weight", width, x.shape[1] // groups, kernel, kernel)
        offset = self.tensor(f"{name}.bias", width) if bias else None
        return F.conv2d(x, weight, offset, stride, kernel // 2 if padding is None else padding, groups=groups)

    def prelu(self, name, x):
        return F.prelu(x, self.tensor(f"{name}.weight", x.shape[1]))

    def shift(self, name, x, factor):
        """A frozen 1×1 convolution that adds `factor` times DIV2K's mean colour."""
        self.state.setdefault(f"{name}.weight", torch.eye(3, dtype=x.dtype).view(3, 3, 1, 1))
        self.state.setdefault(f"{name}.bias", factor * MEAN)
        return self.conv(name, x, kernel=1)


def desubpixel(x, factor):
    """CutBlur's: whole RGB pictures, one for each place in the cell."""
    return torch.cat([x[:, :, dy::factor, dx::factor] for dy in range(factor) for dx in range(factor)], 1)


def nearest(x, factor):
    return F.interpolate(x, scale_factor=factor, mode="nearest")


def steps(scale):
    return {1: [], 2: [2], 3: [3], 4: [2, 2]}[scale]


def grids(x, scale, framed):
    """The picture on the LR grid, and at the output's size."""
    return (desubpixel(x, scale), x) if framed else (x, nearest(x, scale))


def compact(net, x, scale, channels, convs, framed=False):
    x, enlarged = grids(x, scale, framed)
    for i in range(0, 2 * convs + 2, 2):
        x = net.prelu(f"body.{i + 1}", net.conv(f"body.{i}", x, channels))
    return F.pixel_shuffle(net.conv(f"body.{2 * convs + 2}", x, 3 * scale**2), scale) + enlarged


def head_and_tail(net, x, scale, channels, style, body):
    """`style` is the repository: "cutblur", "edsr", "basicsr", or "bare" for EDSR's names with no mean shift."""
    first, up, last = ("conv_first", "upsample", "conv_last") if style == "basicsr" else ("head.0", "tail.0", "tail.1")
    if style == "basicsr":
        x = (x - MEAN.view(3, 1, 1)) * 255
    elif style != "bare":
        x = net.shift("sub_mean", 255 * x, -255)
    x = net.conv("head.1", desubpixel(x, scale), channels) if style == "cutblur" else net.conv(first, x, channels)
    x = x + body(x)
    for i, factor in enumerate(steps(scale)):
        x = F.pixel_shuffle(net.conv(f"{up}.{2 * i}", x, channels * factor**2), factor)
    x = net.conv(last, x, 3)
    if style == "basicsr":
        return x / 255 + MEAN.view(3, 1, 1)
    return x if style == "bare" else net.shift("add_mean", x, 255) / 255


def edsr(net, x, scale, channels, blocks, residualScale, style):
    basic = style == "basicsr"

    def body(x):
        for i in range(blocks):
            first, second = (f"body.{i}.{name}" for name in (["conv1", "conv2"] if basic else ["body.0", "body.2"]))
            x = x + residualScale * net.conv(second, F.relu(net.conv(first, x)))
        return net.conv("conv_after_body" if basic else f"body.{blocks}", x)

    return head_and_tail(net, x, scale, channels, style, body)


def rcan(net, x, scale, channels, groups, blocks, reduction, style):
    basic = style == "basicsr"

    def block(name, x):
        t = net.conv(f"{name}.2", F.relu(net.conv(f"{name}.0", x)))
        down, up = ("attention.1", "attention.3") if basic else ("conv_du.0", "conv_du.2")
        narrow = F.relu(net.conv(f"{name}.3.{down}", t.mean((2, 3), keepdim=True), channels // reduction, 1))
        return x + t * net.conv(f"{name}.3.{up}", narrow, channels, 1).sigmoid()

    def body(x):
        for g in range(groups):
            t = x
            for b in range(blocks):
                t = block(f"body.{g}.residual_group.{b}.rcab" if basic else f"body.{g}.body.{b}.body", t)
            x = x + net.conv(f"body.{g}.conv" if basic else f"body.{g}.body.{blocks}", t)
        return net.conv("conv_after_body" if basic else f"body.{groups}", x)

    return head_and_tail(net, x, scale, channels, style, body)


def cascade(x, count, unit, fuse):
    joined = x
    for number in range(1, count + 1):
        joined = torch.cat([joined, unit(number, x)], 1)
        x = fuse(number, joined)
    return x


def carn(net, x, scale, channels, groups, blocks, style):
    def group(g, x):
        def block(b, x):
            return x + net.conv(f"b{g}.b{b}.body.2", F.relu(net.conv(f"b{g}.b{b}.body.0", x)))

        return cascade(x, blocks, block, lambda b, x: net.conv(f"b{g}.c{b}", x, channels, 1))

    def body(x):
        return cascade(x, groups, group, lambda g, x: net.conv(f"c{g}", x, channels, 1))

    return head_and_tail(net, x, scale, channels, style, body)


def carn_original(net, x, scale, mobile, multi_scale=False, framed=False):
    groups = 4 if mobile else 1

    def group(g, x):
        def block(b, x):
            name = f"b{g}.b{1 if mobile else b}.body"
            t = net.conv(f"{name}.2", F.relu(net.conv(f"{name}.0", x, groups=groups)), groups=groups)
            return F.relu(x + (net.conv(f"{name}.4", F.relu(t), kernel=1) if mobile else t))

        return cascade(x, 3, block, lambda b, x: F.relu(net.conv(f"b{g}.c{b}.body.0", x, 64, 1)))

    def upsample(name, x, scale):
        for i, factor in enumerate(steps(scale)):
            x = F.pixel_shuffle(F.relu(net.conv(f"upsample.{name}.body.{3 * i}", x, 64 * factor**2, 3, groups)), factor)
        return x

    x = net.conv("entry", grids(net.shift("sub_mean.shifter", x, -1), scale, framed)[0], 64)
    x = cascade(x, 3, group, lambda g, x: F.relu(net.conv(f"c{g}.body.0", x, 64, 1)))
    x = {s: upsample(f"up{s}", x, s) for s in (2, 3, 4)}[scale] if multi_scale else upsample("up", x, scale)
    return net.shift("add_mean.shifter", net.conv("exit", x, 3), 1)


def srcnn(net, x, scale, channels, mappedChannels, grey=False):
    """`x` is already enlarged. A network for luma runs on each colour."""

    def run(x):
        t = F.relu(net.conv("conv2", F.relu(net.conv("conv1", x, channels, 9)), mappedChannels, 5))
        return net.conv("conv3", t, x.shape[1], 5)

    return torch.cat([run(colour) for colour in x.split(1, 1)], 1) if grey else run(x)


def rdn(net, x, scale, channels, growth, blocks, convs, white=255, framed=False):
    shallow = net.conv("SFENet1", grids(white * x, scale, framed)[0], channels)
    x, results = net.conv("SFENet2", shallow), []
    for b in range(blocks):
        t = x
        for c in range(convs):
            t = torch.cat([t, F.relu(net.conv(f"RDBs.{b}.convs.{c}.conv.0", t, growth))], 1)
        x = x + net.conv(f"RDBs.{b}.LFF", t, channels, 1)
        results.append(x)
    x = shallow + net.conv("GFF.1", net.conv("GFF.0", torch.cat(results, 1), channels, 1))
    for i, factor in enumerate(steps(scale)):
        x = F.pixel_shuffle(net.conv(f"UPNet.{2 * i}", x, growth * factor**2), factor)
    return net.conv(f"UPNet.{2 * len(steps(scale))}", x, 3) / white


def rrdb_block(net, x, growth, name):
    """`name(j, k)` is that of convolution k in dense block j."""
    t = x
    for j in (1, 2, 3):
        seen = [t]
        for k in (1, 2, 3, 4):
            seen.append(lrelu(net.conv(name(j, k), torch.cat(seen, 1), growth)))
        t = t + 0.2 * net.conv(name(j, 5), torch.cat(seen, 1), x.shape[1])
    return x + 0.2 * t


def rrdb(net, x, scale, channels, growth, blocks, style="basicsr", framed=False):
    shrink = {1: 4, 2: 2}.get(scale, 1) if style == "basicsr" else 1
    factors = steps(scale * shrink)
    after = 3 * len(factors)
    first, dense, trunk, ups, hr, last = {
        "basicsr": ("conv_first", "body.{}.rdb{}.conv{}", "conv_body", ["conv_up1", "conv_up2"], "conv_hr", "conv_last"),
        "esrgan": ("conv_first", "RRDB_trunk.{}.RDB{}.conv{}", "trunk_conv", ["upconv1", "upconv2"], "HRconv", "conv_last"),
        "old": ("model.0", "model.1.sub.{}.RDB{}.conv{}.0", f"model.1.sub.{blocks}", ["model.3", "model.6"])
        + (f"model.{after + 2}", f"model.{after + 4}"),
    }[style]
    x = t = net.conv(first, F.pixel_unshuffle(grids(x, scale, framed)[0], shrink), channels)
    for i in range(blocks):
        t = rrdb_block(net, t, growth, partial(dense.format, i))
    x = x + net.conv(trunk, t)
    for name, factor in zip(ups, factors):
        x = lrelu(net.conv(name, nearest(x, factor)))
    return net.conv(last, lrelu(net.conv(hr, x)), 3)


def span(net, x, scale, channels, normalises, spread=False, framed=False):
    """With `spread`, each 3×3 layer runs as the four that it is trained as, and its `eval_conv` is stale."""

    def layer(name, x):
        merged = net.conv(f"{name}.eval_conv", x, channels)
        if not spread:
            return merged
        t = net.conv(f"{name}.conv.0", F.pad(x, [1] * 4), 2 * x.shape[1], 1)
        t = net.conv(f"{name}.conv.2", net.conv(f"{name}.conv.1", t, 2 * channels, padding=0), channels, 1)
        return t + net.conv(f"{name}.sk", x, channels, 1)

    if normalises:
        x = (x - MEAN.view(3, 1, 1)) * 255
    elif spread:
        net.state.setdefault("no_norm", torch.zeros(1))
    results = [layer("conv_1", grids(x, scale, framed)[0])]
    for i in range(1, 7):
        inner = F.silu(layer(f"block_{i}.c1_r", results[-1]))
        t = layer(f"block_{i}.c3_r", F.silu(layer(f"block_{i}.c2_r", inner)))
        results.append((t + results[-1]) * (t.sigmoid() - 0.5))
    x = net.conv("conv_cat", torch.cat([results[0], layer("conv_2", results[6]), results[1], inner], 1), channels, 1)
    return F.pixel_shuffle(net.conv("upsampler.0", x, 3 * scale**2), scale)


def eudc(net, x, scale, channels, easyBlocks, hardBlocks, light, framed=False):
    def activated(name, x):
        x = net.conv(name, x, channels)
        return net.prelu(f"{name}.slope", x) if light else lrelu(x)

    def branch(name, x):
        if light:
            image, mask = net.conv(f"{name}.image", x, 3 * scale**2), net.conv(f"{name}.mask", x, 3 * scale**2, 1)
            return enlarged + F.pixel_shuffle(image, scale), F.pixel_shuffle(mask, scale)
        x = trunk[0] + net.conv(f"{name}.join", x)
        for i, factor in enumerate(steps(scale)):
            x = lrelu(F.pixel_shuffle(net.conv(f"{name}.up.{i}", x, channels * factor**2), factor))
        mask = net.conv(f"{name}.mask.2", activated(f"{name}.mask.1", activated(f"{name}.mask.0", x)), 3, 1)
        return enlarged + net.conv(f"{name}.image.1", activated(f"{name}.image.0", x), 3), mask

    x, enlarged = grids(x, scale, framed)
    trunk = [activated("head", x) if light else net.conv("head", x, channels)]
    for i in range(easyBlocks + hardBlocks):
        dense = partial("body.{}.rdb{}.conv{}".format, i)
        trunk.append(activated(f"body.{i}", trunk[-1]) if light else rrdb_block(net, trunk[-1], channels // 2, dense))
    (easy, easy_logit), (hard, hard_logit) = branch("easy", trunk[easyBlocks]), branch("hard", trunk[-1])
    easy_mask, hard_mask = torch.stack([easy_logit, hard_logit]).softmax(0)
    gate = net.conv("gate.1", lrelu(net.conv("gate.0", trunk[easyBlocks], 8)), 1, 1)
    return dict(image=easy * easy_mask + hard * hard_mask, easy=easy, hard=hard, hardMask=hard_mask, gate=gate)


def discriminator(net, x):
    def normalised(name, x):
        weight, bias = (net.tensor(f"bn{name}.{part}", x.shape[1]) for part in ("weight", "bias"))
        return lrelu(F.batch_norm(x, None, None, weight, bias, training=True))

    def linear(name, x, width):
        return F.linear(x, net.tensor(f"{name}.weight", width, x.shape[1]), net.tensor(f"{name}.bias", width))

    for i, width in enumerate([64, 128, 256, 512, 512]):
        x = net.conv(f"conv{i}_0", x, width, bias=i == 0)
        x = normalised(f"{i}_0", x) if i else lrelu(x)
        x = normalised(f"{i}_1", net.conv(f"conv{i}_1", x, kernel=4, bias=False, stride=2, padding=1))
    return dict(logit=linear("linear2", lrelu(linear("linear1", x.flatten(1), 100)), 1)[:, :, None, None])
