"""spaCy, loaded once and without torch."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tasks.assets import SPACY
from tasks.language.imports import hidden
from tasks.once import once

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


@once
def english() -> "Language":
    # thinc imports torch whenever it is installed, which costs seconds and 200 MB for nothing.
    with hidden("torch"):
        import spacy

        try:
            return spacy.load(SPACY.file("model"), exclude=["senter"])  # it is off anyway
        except (OSError, ValueError) as error:
            raise SPACY.damaged(str(error)) from error


def parse(texts: Iterable[str], *, without: tuple[str, ...] = ()) -> list["Doc"]:
    """Tag, parse and find names; `without` skips components, such as `ner` or `parser`."""
    return list(english().pipe(texts, disable=without, batch_size=64))
