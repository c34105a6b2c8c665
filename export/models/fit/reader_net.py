"""The reader in torch, for training. `graphs.deberta` computes the same for workers."""

from typing import Any

import torch
from transformers import DebertaV2Model

from export.models import checkpoints
from export.models.graphs.builder import MASKED
from export.models.graphs.deberta import HEAD_WIDTH, HEADS, SCALE
from export.models.sentences import fit
from tasks.inference.layout import OUTPUTS, SENTENCE

# The top nine layers of twelve. Leaving the rest alone shortens training on a CPU.
LAYERS: Any = r".*layer\.([3-9]|1[01])\..*(_proj|dense)"
RANK, HIDDEN = 24, 192


def load() -> Any:
    """The encoder with an adapter and a new head."""
    model = DebertaV2Model.from_pretrained(checkpoints.nli(), hidden_dropout_prob=0.0)
    fit.add_lora(model, LAYERS, RANK)
    model.head = torch.nn.Sequential(
        torch.nn.Linear(3 * model.config.hidden_size, HIDDEN),
        torch.nn.ReLU(),
        torch.nn.Linear(HIDDEN, len(OUTPUTS)),
    )
    return model


def scores(model: Any, tokens: torch.Tensor, pools: torch.Tensor) -> torch.Tensor:
    """From a batch of layouts to [batch, subjects, outputs]."""
    one, other = (pools @ states(model, *tokens)[:, None]).unbind(2)
    return model.head(torch.cat([one, other, one * other], -1)).float()


def states(model: Any, ids: Any, places: Any, groups: Any) -> Any:
    """The library's own forward pass takes only one table of distances for a whole batch."""
    x = model.embeddings.LayerNorm(model.embeddings.word_embeddings(ids))
    seen = (groups[:, None] == SENTENCE) | (groups[:, None] == groups[..., None])
    mask = ~seen[:, None] * MASKED
    reach, table = int(places.max()) + 1, model.encoder.get_rel_embedding()
    table = table[len(table) // 2 - reach : len(table) // 2 + reach]
    distances = (places[..., None] - places[:, None] + reach)[:, None].expand(-1, HEADS, -1, -1)

    def heads(values: Any) -> Any:
        return values.unflatten(-1, (HEADS, HEAD_WIDTH)).transpose(-2, -3)

    for layer in model.encoder.layer:
        own = layer.attention.self
        queries, keys = heads(own.query_proj(x)), heads(own.key_proj(x))
        by_query = (queries @ heads(own.key_proj(table)).mT).gather(-1, distances)
        by_key = (keys @ heads(own.query_proj(table)).mT).gather(-1, distances.mT).mT
        weights = ((queries @ keys.mT + by_query + by_key) * SCALE + mask).softmax(-1)
        mixed = (weights @ heads(own.value_proj(x))).transpose(1, 2).flatten(2)
        x = layer.attention.output(mixed, x)
        x = layer.output(layer.intermediate(x), x)
    return x
