"""From a PyTorch model to the ONNX graphs that workers run."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
from onnx import helper
from tokenizers import Tokenizer

from export.models.quantise import quantise

# Ordinary prose, from which quantisation learns which channels run large.
SAMPLE_TEXT = (
    "The river carried sand to the [MASK], where it had settled by 1850. Plants, animals and other "
    "living things need water; people do too, don't they? Parliament passed a law that raised the "
    "tax on imported wheat. An enzyme is a protein that speeds up a chemical reaction, and the "
    "mitochondria release energy from glucose. She walked home slowly and opened her old book."
)


def export_onnx(model: Any, task: str, scratch: Path) -> onnx.ModelProto:
    from optimum.exporters.onnx import onnx_export_from_model

    with TemporaryDirectory(dir=scratch) as folder:
        onnx_export_from_model(model, folder, task=task, do_validation=False, no_post_process=True)
        return onnx.load(Path(folder) / "model.onnx")


def fuse_bert(graph: onnx.ModelProto, config: Any) -> onnx.ModelProto:
    """Fuse attention, layer norms and GELU into ONNX Runtime's own operators."""
    from onnxruntime.transformers.fusion_options import FusionOptions
    from onnxruntime.transformers.optimizer import optimize_by_fusion

    options = FusionOptions("bert")
    options.enable_embed_layer_norm = False  # it would need the embeddings in full precision
    options.enable_skip_layer_norm = False  # left to the session, since it only pays on a GPU
    options.use_multi_head_attention = True  # leaves the projections as MatMuls, to be quantised
    options.enable_shape_inference = False
    fused = optimize_by_fusion(
        graph, "bert", config.num_attention_heads, config.hidden_size, options
    )
    fused.topological_sort()
    fused.model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return fused.model


def narrow_last_layer(model: onnx.ModelProto) -> None:
    """Add an input `wanted`, of (row, place) pairs, and give only those tokens' states.

    After the last attention no token sees another, so the others need not be finished.
    """
    nodes = list(model.graph.node)
    last = max(n for n, node in enumerate(nodes) if node.op_type == "MultiHeadAttention")
    [queries] = (node for node in nodes if node.output[0] == nodes[last].input[0])
    narrowed = {name: f"{name}.wanted" for name in (nodes[last].output[0], queries.input[0])}
    for node in nodes[last + 1 :]:
        node.input[:] = [narrowed.get(name, name) for name in node.input]
    nodes[last + 1 : last + 1] = [
        helper.make_node("GatherND", [whole, "wanted"], [part]) for whole, part in narrowed.items()
    ]
    del model.graph.node[:], model.graph.value_info[:]
    model.graph.node.extend(nodes)
    model.graph.input.append(helper.make_tensor_value_info("wanted", onnx.TensorProto.INT64, None))
    model.graph.output[0].type.tensor_type.ClearField("shape")


def halve(graph: onnx.ModelProto) -> onnx.ModelProto:
    """An fp16 copy for GPUs, with the same inputs and outputs."""
    from onnxruntime.transformers.onnx_model import OnnxModel

    copy = OnnxModel(onnx.ModelProto())
    copy.model.CopyFrom(graph)
    copy.convert_float_to_float16(
        keep_io_types=True, use_symbolic_shape_infer=False, disable_shape_infer=True
    )
    copy.topological_sort()
    return copy.model


def save(graph: onnx.ModelProto, path: Path) -> None:
    """Keep the weights in a file of their own, which ONNX Runtime maps instead of copying."""
    onnx.save(graph, path, save_as_external_data=True, location=f"{path.name}.data")


def sample_input(tokenizer: Path) -> dict[str, np.ndarray]:
    ids = np.array([Tokenizer.from_file(str(tokenizer)).encode(SAMPLE_TEXT).ids])
    mask = np.ones_like(ids)
    wanted = np.argwhere(mask)[None]
    return {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids, "wanted": wanted}


def save_for_each_device(graph: onnx.ModelProto, sample: dict[str, np.ndarray], path: Path) -> None:
    save(halve(graph), path.with_suffix(".fp16.onnx"))
    save(quantise(graph, sample), path)
