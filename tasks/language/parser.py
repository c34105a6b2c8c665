"""spaCy, loaded once and without torch."""

from collections.abc import Iterable
from threading import Lock
from typing import TYPE_CHECKING

from tasks.assets import SPACY
from tasks.language.imports import hidden
from tasks.once import once

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

EMPTY_TOKENIZER = "itembank.empty"
_parsing = Lock()  # a pipeline's vocabulary and caches change as it reads


@once
def english() -> "Language":
    # thinc imports torch whenever it is installed, which costs seconds and 200 MB for nothing.
    with hidden("torch"):
        import spacy
        from spacy.tokenizer import Tokenizer

        # The model brings its own rules, so compiling the library's first would be wasted.
        spacy.registry.tokenizers.register(
            EMPTY_TOKENIZER, func=lambda: lambda pipeline: Tokenizer(pipeline.vocab)
        )
        config = {"nlp": {"tokenizer": {"@tokenizers": EMPTY_TOKENIZER}}}
        try:
            # `senter` is off anyway, and `strings` are only the words that it was trained on.
            return spacy.load(SPACY.file("model"), exclude=["senter", "strings"], config=config)
        except (OSError, ValueError) as error:
            raise SPACY.damaged(str(error)) from error


def parse(texts: Iterable[str], *, without: tuple[str, ...] = ()) -> list["Doc"]:
    """Tag, parse and find names; `without` skips components, such as `ner` or `parser`."""
    with _parsing:
        return list(english().pipe(texts, disable=without, batch_size=64))
