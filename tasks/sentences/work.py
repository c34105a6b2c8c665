"""What the sentence stages know about a draft."""

from typing import Literal

from pydantic import BaseModel

from tasks.language.roles import Role
from tasks.terms import Level

Product = Literal["sentence", "cloze", "question"]
# The sentences to pass on for each item wanted. The cloze stages drop about half.
PASSED_ON: dict[Product, int] = {"sentence": 1, "cloze": 2, "question": 1}


class Tagged(BaseModel):
    """A concept, ready to be written about and looked for."""

    text: str
    role: Role | None = None
    pos: str | None = None  # WordNet's letter, where the role or the sense settles it
    forms: list[list[str]]  # for each of its words, the spellings that count
    sense: str | None = None  # a WordNet name, or a hint word


class Attempt(BaseModel):
    """A sentence as generated, before any check."""

    text: str
    likelihood: float  # the mean log probability of its tokens


class SentenceWork(BaseModel):
    concepts: list[Tagged]
    level: Level | None  # as asked
    pitch: Level  # the level to write at: the one asked, or else one that suits the concepts
    everyday: bool = False  # no concept is above B1
    product: Product = "sentence"
    wanted: int  # sentences from this draft
    turn: int = 0  # the draft's number within its row
    prompts: int = 1  # how many the model is given; each yields a few sentences
    least_chance: float = 0.0  # of being usable unedited
    least_hope: float = 0.0  # the same, as the critic foresees it while the sentence is written
    is_late: bool = False  # the row has had two tries or more
    # Set for a try that runs only if the row has nothing: the least chance for its one sentence.
    last_resort: float | None = None
    notes: list[str] = []
    attempts: list[Attempt] = []
