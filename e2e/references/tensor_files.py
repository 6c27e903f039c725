"""Small files as PyTorch and the safetensors library write them, for the readers in src/weights."""

import argparse
import json
from collections import OrderedDict
from pathlib import Path

import torch
from safetensors.torch import save_file

FOLDER = Path(__file__).parents[2] / "src/weights/fixtures"
torch.manual_seed(0)

base = torch.randn(4, 6)
tensors = OrderedDict(
    plain=base,
    slice=base[1:3, 2::2],
    transposed=base.t(),
    expanded=base[0, :2].expand(3, 2),
    channels_last=torch.randn(2, 3, 2, 2).to(memory_format=torch.channels_last),
    parameter=torch.nn.Parameter(torch.randn(3)),
    double=torch.randn(3).double(),
    half=torch.tensor([1.5, -0.333, 6e-8, -65504, 0]).half(),
    bfloat=torch.randn(3).bfloat16(),
    long=torch.tensor(-7),
    int=torch.tensor([-3, 70000], dtype=torch.int32),
    byte=torch.tensor([0, 255], dtype=torch.uint8),
    bool=torch.tensor([True, False]),
    empty=torch.zeros(0, 3),
)
expected = {name: dict(shape=x.shape, values=x.float().flatten().tolist()) for name, x in tensors.items()}
(FOLDER / "tensors.json").write_text(json.dumps(expected) + "\n")

torch.save(tensors, FOLDER / "zip.pth")
torch.save(tensors, FOLDER / "protocol-4.pth", pickle_protocol=4)
torch.save(tensors, FOLDER / "legacy.pth", _use_new_zipfile_serialization=False)
save_file({name: x.detach().contiguous().clone() for name, x in tensors.items()}, FOLDER / "tensors.safetensors", {"format": "pt"})

layer = torch.nn.Linear(2, 1)
optimiser = torch.optim.Adam(layer.parameters())
layer(torch.ones(2)).backward()
optimiser.step()
parallel = {f"module.{name}": x for name, x in tensors.items()}
torch.save({"epoch": 3, "best": 31.2, "optimizer": optimiser.state_dict(), "state_dict": parallel}, FOLDER / "training.pth")
torch.save({"params": layer.state_dict(), "params_ema": tensors}, FOLDER / "averaged.pth")
torch.save({"generator": tensors}, FOLDER / "nested.pth")

# Files to refuse.
torch.save(layer, FOLDER / "whole-module.pth")
torch.save({"options": argparse.Namespace(), "model": {}}, FOLDER / "with-options.pth", _use_new_zipfile_serialization=False)
torch.save([base], FOLDER / "list.pth")
torch.save({"weight": torch.tensor([1, torch.nan])}, FOLDER / "diverged.pth")
torch.save({"weight": torch.zeros(1).expand(2**15, 2**14)}, FOLDER / "huge.pth")
