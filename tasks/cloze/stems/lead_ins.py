"""A sentence such as "This is known as erosion" can be asked together with the one before it."""

from dataclasses import replace

from tasks.cloze.stems.article import Article
from tasks.cloze.stems.screen import MOST_WORDS, Skip, reason_to_skip
from tasks.cloze.stems.sentences import Sentence


def with_lead_in(
    sentence: Sentence, article: Article, most_words: int = MOST_WORDS
) -> Sentence | None:
    """If the sentence leans on its context, and the one before it stands alone."""
    previous = article.sentences[sentence.position - 1]
    text = f"{previous.text} {sentence.text}"
    if not sentence.position or previous.listed or text.count(" ") >= most_words:
        return None
    if reason_to_skip(sentence) is not Skip.CONTEXT or reason_to_skip(previous):
        return None
    return replace(sentence, text=text, lead_in=len(previous.text) + 1)
