"""Build an ONNX graph one operator at a time, in full or half precision."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from export.models.adapter import Weights
from export.models.convert import save
from export.models.quantise import quantise

OPSET, IR_VERSION = 20, 9
MASKED = -1e4  # nothing after a softmax, and still finite in half precision
Value = str | np.ndarray | list[int]  # an operator's output, or a constant


class Builder:
    def __init__(self, weights: Weights, precision: type[np.floating]) -> None:
        self.weights, self.precision = weights, precision
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []
        self._renamed: dict[str, str] = {}

    def input(self, name: str, kind: type[np.generic]) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, _onnx_type(kind), None))
        return name

    def output(self, name: str, value: str, kind: type[np.generic]) -> None:
        # Renamed where it is made, since ONNX Runtime copies for a Cast or even an Identity.
        cast = value if kind is self.precision else self.op("Cast", value, to=_onnx_type(kind))
        self._renamed[cast] = name
        self._outputs.append(helper.make_tensor_value_info(name, _onnx_type(kind), None))

    def real(self, value: str) -> str:
        """The value in the graph's own precision."""
        return self.op("Cast", value, to=_onnx_type(self.precision))

    def op(self, kind: str, *inputs: Value, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, count: int, *inputs: Value, **attributes: Any) -> list[str]:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        outputs = [f"{kind}{len(self._nodes)}_{number}" for number in range(count)]
        self._nodes.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs

    def _constant(self, value: np.ndarray | list[int]) -> str:
        array = np.asarray(value)
        array = array.astype(self.precision if array.dtype.kind == "f" else np.int64, order="C")
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return self._constants[-1].name

    def linear(self, x: str, layer: str) -> str:
        product = self.op("MatMul", x, self.weights[f"{layer}.weight"].T)
        return self.op("Add", product, self.weights[f"{layer}.bias"])

    def norm(self, x: str, layer: str, epsilon: float = 1e-5) -> str:
        scale, shift = (self.weights[f"{layer}.{part}"] for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, scale, shift, epsilon=epsilon)

    def feed_forward(self, x: str, widen: str, narrow: str) -> str:
        return self.op("Add", x, self.linear(self.op("Gelu", self.linear(x, widen)), narrow))

    def heads(self, x: str, count: int, order: Sequence[int] = (0, 2, 1, 3)) -> str:
        """[batch, tokens, width] to [batch, heads, tokens, width of a head], or another order."""
        return self.op("Transpose", self.op("Reshape", x, [0, 0, count, -1]), perm=order)

    def mix(self, scores: str, values: str, scale: float, mask: str) -> str:
        """The second half of attention, back to [batch, tokens, width]."""
        weights = self.op("Softmax", self.op("Add", self.op("Mul", scores, np.array(scale)), mask))
        mixed = self.op("Transpose", self.op("MatMul", weights, values), perm=(0, 2, 1, 3))
        return self.op("Reshape", mixed, [0, 0, -1])

    def mask(self, present: str) -> str:
        """What to add to attention scores, from [batch, tokens] of ones and zeros."""
        absent = self.op("Sub", np.array(1.0), self.real(present))
        return self.op("Unsqueeze", self.op("Mul", absent, np.array(MASKED)), [1, 2])

    def model(self) -> onnx.ModelProto:
        for names in (names for node in self._nodes for names in (node.input, node.output)):
            names[:] = [self._renamed.get(name, name) for name in names]
        model = helper.make_model(
            helper.make_graph(self._nodes, "graph", self._inputs, self._outputs),
            opset_imports=[helper.make_opsetid("", OPSET)],
            ir_version=IR_VERSION,
        )
        model.graph.initializer.extend(self._constants)
        return model


def save_both(
    write: Callable[[Builder], onnx.ModelProto],
    weights: Weights,
    sample: dict[str, np.ndarray],
    path: Path,
) -> None:
    """In 8 bits for CPUs, and in half precision, cache included, for GPUs."""
    save(write(Builder(weights, np.float16)), path.with_suffix(".fp16.onnx"))
    save(quantise(write(Builder(weights, np.float32)), sample), path)


def _onnx_type(kind: type[np.generic]) -> int:
    return helper.np_dtype_to_tensor_dtype(np.dtype(kind))
