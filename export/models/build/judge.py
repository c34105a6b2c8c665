"""The judge of sense: DeBERTa with our adapter merged in."""

from pathlib import Path

from export.models.deberta import export_deberta
from export.models.graphs import deberta
from tasks.sentences.assets import JUDGE_ADAPTER


def build(target: Path) -> None:
    export_deberta(deberta.pooled, JUDGE_ADAPTER, target)
