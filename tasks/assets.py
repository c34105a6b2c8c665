"""The models and tables that set-up builds, and where they live.

An asset's folder appears in one rename, so it is either whole or absent.
"""

from dataclasses import dataclass
from pathlib import Path

from tasks.errors import NotSetUp
from tasks.settings import Settings

# Weights and tables that we trained, shipped inside the package.
WEIGHTS = Path(__file__).parent / "weights"


@dataclass(frozen=True)
class Asset:
    name: str  # built by the module `export.models.build.<name>`
    version: str  # changes whenever the built files would
    title: str

    @property
    def location(self) -> Path:
        return Settings.read().model_dir.expanduser() / f"{self.name}-{self.version}"

    @property
    def ready(self) -> bool:
        return self.location.is_dir()

    def file(self, name: str) -> Path:
        if not self.ready:
            raise NotSetUp(f"{self.title} is not in {self.location.parent}. Run `itembank setup`.")
        if not (path := self.location / name).exists():
            raise self.damaged(f"{name} is missing")
        return path

    def damaged(self, cause: str) -> NotSetUp:
        return NotSetUp(
            f"{self.title} in {self.location} is damaged ({cause}). Run `itembank setup`."
        )


SPACY = Asset("spacy", "1", "spaCy's English model")
WORDNET = Asset("wordnet", "1", "WordNet 3.0")
BERT = Asset("bert", "2", "BERT")
MINILM = Asset("minilm", "2", "MiniLM")
LEXICON = Asset("lexicon", "3", "The distractor vocabulary")
READER = Asset("reader", "2", "The reader of sentences and options")
