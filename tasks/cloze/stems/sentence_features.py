"""What the scorer sees of a sentence, to choose which ones the reader reads."""

import re
from math import log1p

from tasks.cloze.stems.article import Article
from tasks.cloze.stems.sentences import Sentence
from tasks.language.contrast_sets import contrasts
from tasks.language.flaws.context_phrases import STAND_INS
from tasks.language.flaws.words import FUNCTION_WORDS, root, roots, words_of
from tasks.language.frequency import zipf

Features = dict[str, float]

NAMING = r"\b(?:called|termed|named|dubbed|known as|referred to as|defined as)"
PATTERNS = {
    name: re.compile(pattern)
    for name, pattern in {
        "names something": NAMING,
        "defines": r"^(?:\S+ ){1,5}(?:is|are|was) (?:the|an?) |\b(?:refers? to|means|is defined)\b",
        "superlative": r"\bthe (?:only|first|last|most|least|main|\w{3,}est)\b",
        "year": r"\b(?:1\d{3}|20\d\d)\b",
        "figure": r"\b(?!1\d{3}\b|20\d\d\b)\d",
        "price": r"[$£€]",
        "speaker": r"\b(?:I|me|my|[Ww]e|us|[Oo]ur)\b",
        "reader": r"\b[Yy]our?\b",
        "reported": r"\b(?:sa(?:id|ys?)|told|argued|warns?|according to)\b",
        "quotation": r"[“\"][^ ”\"]+ [^ ”\"]+ [^ ”\"]+ ",
        "brackets": r"\(",
        "two clauses": r"[;:]| – ",
        "hedged": r"\b(?:may|might|could|would|should|perhaps|often|sometimes)\b",
        "negated": r"\b(?:not|no|never)\b|n[’']t",
        "examples": r"\b(?:such as|including|includes?|like|example)\b",
        "list": r", (?:\S+ ){0,2}\S+, (?:and|or) ",
        "adds": r"\b(?:also|then|thus|therefore|still|further|again|too|instead|later|now)\b",
        "early contrast": r"^(?:\S+ ){0,4}(?i:other|new|same|both|second|third|final)\b",
        "one of several": r"^(?:One|A (?:second|third|few|number)|Two|Some|Several)\b",
        "evaluates": r"\b(?:important|significant|useful|famous|interesting|serious|good|better)\b",
        "month": r"\b(?:January|February|March|April|June|July|August|\w+ember|October)\b",
        "relative time": r"\b(?:recent(?:ly)?|today|(?:last|next|that|the same) (?:year|time))\b",
        "he or she": r"\b(?:he|she|him|his|her)\b",
        "it or they": r"\b(?:it|its|they|them|their)\b",
        "demonstrative": r"\b(?:this|these|those)\b",
        "not Latin letters": r"[^\x00-ɏ -⁯₀-₟€]",
    }.items()
}
# "The mirror", but not "the mirror of a telescope" or "the first mirror".
BARE_DEFINITE = re.compile(r"\b[Tt]he ([a-z]+)\b(?! (?:of|that|which|who|in|between|for)\b)")
NAME = re.compile(r"(?<=[a-z,;] )[A-Z]")
TECHNICAL = 3.8  # the Zipf frequency below which a word is seldom met outside its subject

EVERYDAY = 4.5  # only words this common are learnt one by one, since they suit every subject
WORD_SHARE = 0.5  # a smaller value is shrunk harder in fitting


def sentence_features(article: Article, sentence: Sentence) -> Features:
    position, text = sentence.position, sentence.text[sentence.lead_in :]
    content = set(article.roots[position])
    words = words_of(text)
    previous = set(article.roots[position - 1]) if position else set()
    definite = [root(noun) for noun in BARE_DEFINITE.findall(text)]
    technical = [word for word in content if word.isalpha() and zipf(word) < TECHNICAL]
    names = content.intersection(roots(" ".join(re.findall(r"\b[A-Z]\w+", text[1:]))))
    found = {
        "bias": 1.0,
        f"length {min(len(words) // 4, 10)}": 1.0,
        f"opens with {words[0] if words[0] in FUNCTION_WORDS else 'content'}": 1.0,
        "importance": min(article.importance(position), 6) / 2,
        "names": log1p(len(NAME.findall(text))),
        "has a name": bool(NAME.search(text)),
        "technical words": log1p(len(technical)),
        "recurring technical words": log1p(sum(len(article.mentions([w])) > 1 for w in technical)),
        "new words": sum(article.mentions([w])[0] == position for w in content) / (len(words) + 1),
        "bare definites": log1p(len(definite)),
        "definite from the last sentence": any(noun in previous for noun in definite),
        "definite stand-in": any(noun in STAND_INS for noun in definite),
        "names met before": log1p(sum(article.mentions([w])[0] < position for w in names)),
        "new names": log1p(sum(article.mentions([w])[0] == position for w in names)),
        "has emphasis": bool(sentence.emphasised),
        "listed": sentence.listed,
        "has a lead-in": bool(sentence.lead_in),
        "terms with rivals": log1p(sum(map(contrasts().__contains__, technical))),
        "unfinished": text[-1].isalnum(),
    }
    found |= {f"word {word}": WORD_SHARE for word in content if zipf(word) > EVERYDAY}
    return found | {name: 1.0 for name, pattern in PATTERNS.items() if pattern.search(text)}
