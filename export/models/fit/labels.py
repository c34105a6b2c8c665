"""The model-labelled sentences and gaps that the reader and the scorers learn from.

Sentences of articles are named by their fingerprints, since the articles are not ours to ship;
`docs/stems.md` says where they come from. The gaps in `soundness_labels` are model-written.
"""

import gzip
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from pydantic import BaseModel

from tasks.cloze.stems.article import Article
from tasks.cloze.stems.choices import Choice
from tasks.cloze.stems.keys import Key
from tasks.cloze.stems.lead_ins import with_lead_in
from tasks.cloze.stems.sentences import Sentence, read_sentences
from tasks.cloze.stems.spans import possible_keys
from tasks.cloze.stems.surroundings import Surroundings
from tasks.cloze.work import Gap
from tasks.language.flaws.words import roots
from tasks.sources.prose import paragraphs

FOLDER = Path(__file__).parent
OWN_ARTICLES = FOLDER / "gap_articles"  # model-written, in a school style
PLAIN_EVERY = 3  # every third article is read without its bold type, as a PDF would be
Row = TypeVar("Row", bound=BaseModel)


class Options(BaseModel):
    verdicts: dict[str, str]  # one of `layout.VERDICTS` for each candidate
    tempting: list[str] | None = None  # the good ones that a writer would print, where asked


class SentenceLabel(BaseModel):
    article: str
    sentence: str
    leans: bool = False
    worth: dict[str, float] = {}  # from one or two opinions; every other key is worth 0
    options: dict[str, Options] = {}  # by key

    @property
    def is_dev(self) -> bool:
        return zlib.crc32(self.article.encode()) % 10 == 0


class WrittenGap(Options):
    gap: Gap
    group: str  # gaps from one passage, or with one key, share it


class LabelledArticle(NamedTuple):
    article: Article
    sentences: list[tuple[Sentence, SentenceLabel]]


class LabelledGap(NamedTuple):
    gap: Gap
    options: Options
    is_dev: bool


def _rows(name: str, kind: type[Row]) -> list[Row]:
    with gzip.open(FOLDER / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [kind.model_validate_json(line) for line in lines]


def articles(folder: Path | None) -> Iterator[LabelledArticle]:
    """Ours and those in the folder, where they have labels."""
    labels = {row.sentence: row for row in _rows("gap_labels", SentenceLabel)}
    paths = [*sorted(OWN_ARTICLES.iterdir()), *sorted(folder.iterdir() if folder else [])]
    for number, path in enumerate(paths):
        sentences = read_sentences(paragraphs(path.read_text("utf-8")))
        if number % PLAIN_EVERY == 0:
            sentences = [replace(sentence, emphasised=()) for sentence in sentences]
        own = [(s, labels.pop(s.fingerprint)) for s in sentences if s.fingerprint in labels]
        if own:
            article = Article(sentences)
            asked = [(with_lead_in(s, article) or s, label) for s, label in own]
            yield LabelledArticle(article, asked)


def keys_of(sentence: Sentence) -> dict[str, Key]:
    """Each possible key, where it first stands."""
    spans = (span for span in possible_keys(sentence.text)[::-1] if span[0] >= sentence.lead_in)
    return {key.text: key for key in (Key(sentence.text, *span) for span in spans)}


def gaps_in(labelled: LabelledArticle) -> Iterator[LabelledGap]:
    found = [
        (Choice(sentence, key.stem, text, " ".join(roots(text)), False, worth, 0), label)
        for sentence, label in labelled.sentences
        for text, key in keys_of(sentence).items()
        if (worth := label.worth.get(text))
    ]
    surroundings = Surroundings(labelled.article, [choice for choice, _ in found])
    for choice, label in found:
        if options := label.options.get(choice.key):
            yield LabelledGap(surroundings.gap(choice), options, label.is_dev)


def written_gaps() -> Iterator[LabelledGap]:
    for row in _rows("soundness_labels", WrittenGap):
        yield LabelledGap(row.gap, row, zlib.crc32(row.group.encode()) % 5 == 0)


def all_gaps(labelled: list[LabelledArticle]) -> list[LabelledGap]:
    return [*(gap for each in labelled for gap in gaps_in(each)), *written_gaps()]
