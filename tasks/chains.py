"""The order of the stages and the queue of each.

A chain's first stage is `run(request, taken) -> Plan`. Every other stage is
`run(drafts, options) -> list[Draft]`, is given live drafts only, and gives the same result for a
draft whatever else is in its batch. Modules are named, not imported, so that a process loads only
the stages that it runs.
"""

from dataclasses import dataclass
from typing import Literal

from tasks import assets
from tasks.assets import Asset
from tasks.schema import ClozeRequest, DistractorsRequest, Request, SentencesRequest
from tasks.sentences.assets import SENTENCE_ASSETS, assets_for


@dataclass(frozen=True)
class Stage:
    name: str
    queue: Literal["cpu", "gpu"]
    module: str


@dataclass(frozen=True)
class Chain:
    first: Stage
    rest: tuple[Stage, ...]
    assets: tuple[Asset, ...]
    # The most drafts in a batch: enough to fill a model call, few enough to share a job out.
    batch_size: int = 12


SEGMENT = Stage("cloze.segment", "cpu", "tasks.cloze.segment")
DISTRACT = (
    Stage("cloze.predict", "gpu", "tasks.cloze.predict"),
    Stage("cloze.disambiguate", "gpu", "tasks.cloze.disambiguate"),
    Stage("cloze.filter", "cpu", "tasks.cloze.filter"),
    Stage("cloze.rank", "gpu", "tasks.cloze.rank"),
    Stage("cloze.ngram-check", "cpu", "tasks.cloze.ngram_check"),
    Stage("cloze.select", "gpu", "tasks.cloze.select"),
)
CONCEPT_TAG = Stage("sentences.concept-tag", "cpu", "tasks.sentences.concept_tag")
WRITE = (
    Stage("sentences.generate", "gpu", "tasks.sentences.generate"),
    Stage("sentences.check", "gpu", "tasks.sentences.check"),
)
LIST_ROWS = Stage("check.rows", "cpu", "tasks.check.rows")
FIND_FLAWS = (Stage("check.flaws", "gpu", "tasks.check.flaws"),)

CLOZE_ASSETS = (
    assets.SPACY,
    assets.WORDNET,
    assets.BERT,
    assets.MINILM,
    assets.LEXICON,
    assets.READER,
)

STAGES = (SEGMENT, *DISTRACT, CONCEPT_TAG, *WRITE, LIST_ROWS, *FIND_FLAWS)
QUEUE_OF = {stage.name: stage.queue for stage in STAGES}
ASSETS = tuple(dict.fromkeys(CLOZE_ASSETS + SENTENCE_ASSETS))


def chain_for(request: Request) -> Chain:
    match request:
        case ClozeRequest() | DistractorsRequest():
            return Chain(SEGMENT, DISTRACT, CLOZE_ASSETS)
        case SentencesRequest(cloze=True):
            return Chain(CONCEPT_TAG, WRITE + DISTRACT, ASSETS, batch_size=4)
        case SentencesRequest():
            return Chain(CONCEPT_TAG, WRITE, assets_for(request), batch_size=24)
        case _:
            return Chain(LIST_ROWS, FIND_FLAWS, CLOZE_ASSETS)
