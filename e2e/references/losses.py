"""The EU-DC and ESRGAN losses in PyTorch. Writes src/training/fixtures/losses.json."""

import json
from pathlib import Path

import torch
from torch.nn.functional import avg_pool2d, binary_cross_entropy_with_logits, l1_loss

torch.manual_seed(0)
N, SIDE, SCALE = 3, 4, 2


def draw(*shape):
    return (torch.rand(*shape, dtype=torch.float64) * 64).round() / 64


values = {name: draw(N, 3, SIDE, SIDE) for name in ["image", "easy", "hard", "target"]}
values["gate"] = 4 * draw(N, 1, SIDE // SCALE, SIDE // SCALE) - 2
values["guide"] = draw(N, 1, SIDE, SIDE)
values["mask"] = (draw(N, 1, SIDE, SIDE) > 0.2).double()
predicted = ["image", "easy", "hard", "gate"]
for name in predicted:
    values[name].requires_grad_()
image, easy, hard, target, gate, guide, mask = values.values()


# Stand-ins for the two judging networks; those are checked on their own.
def features(x):
    return x**2


def discriminate(x):
    return 20 * (x**2).mean((1, 2, 3))


def adversarial(ones, zeros):
    as_real = binary_cross_entropy_with_logits(ones - zeros.mean(), torch.ones_like(ones))
    as_fake = binary_cross_entropy_with_logits(zeros - ones.mean(), torch.zeros_like(zeros))
    return (as_real + as_fake) / 2


fake, real = image * mask, target * mask
terms = {
    "pixel": l1_loss(fake, real),
    "easy": l1_loss(easy * mask * (1 - guide), real * (1 - guide)),
    "hard": l1_loss(hard * mask * guide, real * guide),
    "perceptual": l1_loss(features(fake), features(real)),
    "adversarial": adversarial(discriminate(fake), discriminate(real)),
    "gate": binary_cross_entropy_with_logits(gate, avg_pool2d((guide > 0.5).to(guide.dtype), SCALE)),
}
weights = {"pixel": 0.1, "easy": 1, "hard": 4, "perceptual": 1, "adversarial": 0.005, "gate": 1e-3}
sum(weights[name] * term for name, term in terms.items()).backward()


def nhwc(tensor):
    moved = tensor.detach().permute(0, 2, 3, 1)
    return {"shape": list(moved.shape), "values": [float(f"{value:.7g}") for value in moved.flatten()]}


fixture = {
    "values": {name: nhwc(tensor) for name, tensor in values.items()},
    "terms": {name: term.item() for name, term in terms.items()},
    "discriminator": adversarial(discriminate(real), discriminate(fake)).item(),
    "gradients": {name: nhwc(values[name].grad)["values"] for name in predicted},
}
path = Path(__file__).parents[2] / "src/training/fixtures/losses.json"
path.write_text(json.dumps(fixture, separators=(",", ":")) + "\n")
