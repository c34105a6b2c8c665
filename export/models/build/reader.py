"""The reader: an NLI DeBERTa with our adapter merged in, and its head."""

from pathlib import Path

import numpy as np

from export.models.adapter import load_adapter
from export.models.deberta import export_deberta
from export.models.graphs import deberta
from tasks.assets import WEIGHTS
from tasks.language.contrast_sets import contrasts
from tasks.language.net import Net

ADAPTER = WEIGHTS / "reader.safetensors"


def build(target: Path) -> None:
    names = (name for each in contrasts() for member in each.members for name in member)
    terms = {form for name in names for form in (name, f"{name}s", name.capitalize())}
    export_deberta(deberta.grouped, ADAPTER, target, sorted(terms))
    weights = load_adapter(ADAPTER)
    head = {"inputs": np.array([], str), "mean": np.zeros(1, "f"), "spread": np.ones(1, "f")}
    for number, layer in enumerate(("head.0", "head.2")):
        head[f"weight{number}"] = weights[f"{layer}.weight"].T
        head[f"bias{number}"] = weights[f"{layer}.bias"]
    Net(head).save(target / "head.npz")
