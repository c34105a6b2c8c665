"""The assets that the sentence stages need."""

import hashlib
from pathlib import Path

from tasks.assets import BERT, MINILM, SPACY, WEIGHTS, WORDNET, Asset
from tasks.errors import BadRequest
from tasks.language.prepared import PREPARED
from tasks.sentences.request import SentencesRequest, read_row
from tasks.settings import FromEnvironment

SHIPPED_ADAPTER = WEIGHTS / "writer.safetensors"
JUDGE_ADAPTER = WEIGHTS / "judge.safetensors"
VERSION = "2"  # of the graphs and the shipped adapters


class WriterSettings(FromEnvironment):
    """Apart from the others because it is read on import, where a bad one must not stop --help."""

    adapter: Path | None = None


def adapter() -> Path:
    """The user's own adapter from `itembank train`, or else ours."""
    path = (WriterSettings.read().adapter or SHIPPED_ADAPTER).expanduser()
    path = path / "adapter.safetensors" if path.is_dir() else path
    if not path.is_file():
        raise BadRequest(f"ITEMBANK_ADAPTER: there is no file {path}.")
    return path


def _writer_version() -> str:
    if not WriterSettings.read().adapter:
        return VERSION
    try:
        return f"{VERSION}-{hashlib.sha256(adapter().read_bytes()).hexdigest()[:12]}"
    except (BadRequest, OSError):
        return f"{VERSION}-unreadable"  # set-up names the cause, and other commands still run


BART = Asset("bart", _writer_version(), "The sentence writer")
JUDGE = Asset("judge", VERSION, "The sentence judge")
SENTENCE_ASSETS: tuple[Asset, ...] = (SPACY, WORDNET, PREPARED, BART, JUDGE)


def assets_for(request: SentencesRequest) -> tuple[Asset, ...]:
    with_sense = any(concept.sense for row in request.all_rows() for concept in read_row(row))
    return SENTENCE_ASSETS + ((BERT, MINILM) if with_sense else ())
