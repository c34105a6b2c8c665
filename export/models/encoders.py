"""Export an encoder of the BERT family, with its tokenizer."""

import shutil
from pathlib import Path
from typing import Any

from export.models import convert


def export_encoder(model: Any, checkpoint: Path, target: Path, narrowed: bool = False) -> None:
    tokenizer = Path(shutil.copy(checkpoint / "tokenizer.json", target))
    graph = convert.export_onnx(model, "feature-extraction", target)
    graph = convert.fuse_bert(graph, model.config)
    if narrowed:
        convert.narrow_last_layer(graph)
    convert.save_for_each_device(graph, convert.sample_input(tokenizer), target / "encoder.onnx")
