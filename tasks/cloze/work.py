"""What the cloze stages know about a draft."""

from pydantic import BaseModel, ConfigDict, Field

from tasks.items import Candidate
from tasks.terms import GAP, Level

AS_ANSWER = "answer, first piece"  # the one feature that is read between predict and rank


class Gap(BaseModel):
    """A stem and its key, with what the source says around them."""

    stem: str
    key: str
    position: int | None = None
    passage: str | None = None
    terms: list[str] = []  # the article's other terms, as it writes them: likely distractors
    related: list[str] = []  # the article's sentences most like this one: they show second keys
    quality: float = 1.0  # the estimated chance that this gap is worth asking and has one answer
    level: Level | None = None  # keeps the options within a learner's vocabulary
    concepts: list[str] | None = None  # set for a vocabulary question on a generated sentence
    given: bool = False  # the user wrote the stem, so its flaws are no reason to drop it

    def filled(self, option: str) -> str:
        return self.stem.replace(GAP, option, 1)


class Option(BaseModel):
    """A candidate for one instance of the key or, once combined, for the whole key."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    text: str  # as it would stand in the sentence
    lemma: str
    # Factories, because pydantic takes longer to copy a plain default than to make an option.
    origins: list[str] = Field(default_factory=list)  # the generators that offered it
    predicted: int | None = None  # its place among BERT's predictions, from 1
    sense: int | None = None
    features: dict[str, float] = Field(default_factory=dict)
    packed: bytes = b""  # the ranker's features in 32 bits, a tenth of their size as JSON
    score: float = 0.0


class Instance(BaseModel):
    """The key, or a part of it that is replaced as one."""

    before: str  # the sentence up to it
    text: str
    after: str
    lemma: str
    tag: str  # Penn Treebank
    pos: str | None  # WordNet's: n, v, a or r
    entity: str = ""
    sense: int | None = None
    options: list[Option] = []
    packed_names: list[str] = []


class ClozeWork(BaseModel):
    gap: Gap
    lead: str = ""  # words that open the key and every distractor alike, such as "by the "
    instances: list[Instance] = []
    phrases: list[Option] = []  # whole candidates, best first
    rejects: list[Candidate] = []

    def reject(self, option: Option, why: str) -> None:
        self.rejects.append(Candidate(text=option.text, score=option.score, why=why))
