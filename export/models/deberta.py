"""Export DeBERTa with one of our adapters merged in."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import onnx
from safetensors.numpy import load_file
from tokenizers import Tokenizer
from wordfreq import top_n_list

from export.models import checkpoints, convert
from export.models.adapter import load_adapter, merged
from export.models.graphs.builder import Builder, save_both

EMBEDDINGS = "embeddings.word_embeddings.weight"
# Two thirds of DeBERTa's pieces spell only names and code, and take a third of a second to load.
WORDS, CAPITALISED = 60_000, 6_000
FIRST_PIECES = 1_000  # the special tokens, bytes and commonest marks


def export_deberta(
    write: Callable[[Builder], onnx.ModelProto],
    adapter: Path,
    target: Path,
    terms: Iterable[str] = (),
) -> None:
    """`terms` are words that it must be able to spell, besides the common ones."""
    folder = checkpoints.nli()
    base = load_file(folder / "model.safetensors")
    base = {name.removeprefix("deberta."): weight for name, weight in base.items()}
    weights = merged(base, load_adapter(adapter))
    kept = _prune_tokenizer(folder / "tokenizer.json", target / "tokenizer.json", terms)
    weights[EMBEDDINGS] = weights[EMBEDDINGS][kept]
    sample = convert.sample_input(target / "tokenizer.json")
    ids = sample["input_ids"]
    sample |= {"ids": ids, "places": np.arange(ids.size)[None], "groups": 0 * ids}
    save_both(write, weights, sample, target / "encoder.onnx")


def _prune_tokenizer(source: Path, target: Path, terms: Iterable[str]) -> np.ndarray:
    """Keep the pieces that English words need, and return their old numbers."""
    settings = json.loads(source.read_bytes())
    pieces, words = settings["model"]["vocab"], top_n_list("en", WORDS)
    text = " ".join([*words, *terms, *map(str.capitalize, words[:CAPITALISED])])
    tokenizer = Tokenizer.from_file(str(source))
    tokenizer.no_truncation()
    short = (n for n, (piece, _) in enumerate(pieces) if len(piece) <= 2 and max(piece) <= "▁")
    kept = sorted({*range(FIRST_PIECES), *short, *tokenizer.encode(text).ids})
    settings["model"]["vocab"] = [pieces[number] for number in kept]
    settings["added_tokens"] = [t for t in settings["added_tokens"] if t["id"] < FIRST_PIECES]
    target.write_text(json.dumps(settings))
    return np.array(kept)
