"""BERT, as an encoder and a separate vocabulary head that is run at masked positions only."""

import io
from pathlib import Path

import onnx
import torch
from transformers import AutoModelForMaskedLM

from export.models import checkpoints, convert
from export.models.encoders import export_encoder


def build(target: Path) -> None:
    checkpoint = checkpoints.bert()
    model = AutoModelForMaskedLM.from_pretrained(checkpoint, attn_implementation="eager")
    with torch.no_grad():
        ids = convert.sample_input(checkpoint / "tokenizer.json")["input_ids"]
        states = model.bert(torch.from_numpy(ids)).last_hidden_state
    head = io.BytesIO()
    torch.onnx.export(
        torch.nn.Sequential(model.cls, torch.nn.LogSoftmax(-1)).eval(),
        (states,),
        head,
        input_names=["states"],
        output_names=["log_probabilities"],
        dynamic_axes={"states": {1: "masks"}, "log_probabilities": {1: "masks"}},
        opset_version=18,
        dynamo=False,
    )
    graph = onnx.load_from_string(head.getvalue())
    convert.save_for_each_device(graph, {"states": states.numpy()}, target / "head.onnx")
    export_encoder(model.bert, checkpoint, target, narrowed=True)
