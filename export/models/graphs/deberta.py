"""DeBERTa-v3-xsmall for texts of up to 128 tokens: the judge of sense, and the reader.

Within that distance its relative positions need no buckets, so their projections are constants.
"""

import numpy as np
import onnx

from export.models.graphs.builder import MASKED, Builder
from tasks.inference.judge import MOST_TOKENS
from tasks.inference.layout import SENTENCE

LAYERS, HEADS, HEAD_WIDTH = 12, 6, 64
EPSILON = 1e-7
SCALE = (3 * HEAD_WIDTH) ** -0.5  # three scores are added: content, and position both ways


def pooled(graph: Builder) -> onnx.ModelProto:
    """A linear head on the mean token."""
    ids, present = graph.input("input_ids", np.int64), graph.input("attention_mask", np.int64)
    places = graph.op("CumSum", present, np.array(1), exclusive=1)
    x = _encode(graph, ids, graph.op("Mul", places, present), graph.mask(present))
    weights = graph.op("Unsqueeze", graph.real(present), [2])
    total = graph.op("ReduceSum", graph.op("Mul", x, weights), [1], keepdims=0)
    mean = graph.op("Div", total, graph.op("ReduceSum", weights, [1], keepdims=0))
    graph.output("scores", graph.linear(mean, "head"), np.float32)
    return graph.model()


def grouped(graph: Builder) -> onnx.ModelProto:
    """The state of each token of a layout, which sees the sentence and its own group."""
    ids, places, groups = (graph.input(name, np.int64) for name in ("ids", "places", "groups"))
    looking, looked_at = (
        graph.op("Unsqueeze", groups, [1, 3]),
        graph.op("Unsqueeze", groups, [1, 2]),
    )
    in_sentence = graph.op("Equal", looked_at, np.array(SENTENCE))
    seen = graph.op("Or", in_sentence, graph.op("Equal", looking, looked_at))
    mask = graph.op("Mul", graph.real(graph.op("Not", seen)), np.array(MASKED))
    graph.output("states", _encode(graph, ids, places, mask), np.float32)
    return graph.model()


def _encode(graph: Builder, ids: str, places: str, mask: str) -> str:
    words = graph.op("Gather", graph.weights["embeddings.word_embeddings.weight"], ids)
    x = graph.norm(words, "embeddings.LayerNorm", EPSILON)
    lookups = _lookups(graph, places)
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        mixed = _attend(graph, x, f"{layer}.attention.self", mask, *lookups)
        x = graph.op("Add", x, graph.linear(mixed, f"{layer}.attention.output.dense"))
        x = graph.norm(x, f"{layer}.attention.output.LayerNorm", EPSILON)
        x = graph.feed_forward(x, f"{layer}.intermediate.dense", f"{layer}.output.dense")
        x = graph.norm(x, f"{layer}.output.LayerNorm", EPSILON)
    return x


def _lookups(graph: Builder, places: str) -> tuple[str, str, str]:
    """The rows of the position table that a batch needs, and which of them holds the distance
    from each query to each key: by query, and by key."""
    one = np.array(1)
    reach = graph.op("Add", graph.op("ReduceMax", places, keepdims=0), one)
    window = graph.op("Range", graph.op("Neg", reach), reach, one)
    query, key = graph.op("Unsqueeze", places, [1, 3]), graph.op("Unsqueeze", places, [1, 2])
    distances = graph.op("Add", graph.op("Sub", query, key), reach)
    by_query = graph.op("Tile", distances, [1, HEADS, 1, 1])
    by_key = graph.op("Transpose", by_query, perm=(0, 1, 3, 2))
    return graph.op("Add", window, np.array(MOST_TOKENS)), by_query, by_key


def _attend(
    graph: Builder, x: str, block: str, mask: str, window: str, by_query: str, by_key: str
) -> str:
    def against_positions(content: str, projection: str, lookup: str) -> str:
        table = graph.op("Gather", _positions(graph, f"{block}.{projection}_proj"), window, axis=1)
        scores = graph.op("MatMul", content, graph.op("Transpose", table, perm=(0, 2, 1)))
        return graph.op("GatherElements", scores, lookup, axis=3)

    queries, keys, values = (
        graph.heads(graph.linear(x, f"{block}.{name}_proj"), HEADS)
        for name in ("query", "key", "value")
    )
    scores = graph.op("MatMul", queries, graph.op("Transpose", keys, perm=(0, 1, 3, 2)))
    scores = graph.op("Add", scores, against_positions(queries, "key", by_query))
    from_keys = graph.op("Transpose", against_positions(keys, "query", by_key), perm=(0, 1, 3, 2))
    return graph.mix(graph.op("Add", scores, from_keys), values, SCALE, mask)


def _positions(graph: Builder, layer: str) -> np.ndarray:
    weights, table = graph.weights, graph.weights["encoder.rel_embeddings.weight"]
    table = table[len(table) // 2 - MOST_TOKENS : len(table) // 2 + MOST_TOKENS]
    table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + EPSILON)
    table = table * weights["encoder.LayerNorm.weight"] + weights["encoder.LayerNorm.bias"]
    projected = table @ weights[f"{layer}.weight"].T + weights[f"{layer}.bias"]
    return projected.reshape(-1, HEADS, HEAD_WIDTH).transpose(1, 0, 2)
