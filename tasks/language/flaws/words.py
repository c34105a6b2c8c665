"""When two words are the same, of one family, or mean the same."""

import re
from functools import lru_cache, partial

from tasks.language.letters import unaccented
from tasks.language.wordnet import wordnet

WORD = re.compile(r"[^\W_]+(?:[.,]\d+)*")
POSSESSIVE = re.compile(r"['’](?<=\w.)s\b")  # a pattern that opens with a mark is found sooner
remembered = lru_cache(maxsize=100_000)


def words_of(text: str) -> list[str]:
    return WORD.findall(POSSESSIVE.sub("", text).lower())


FUNCTION_WORDS = frozenset(
    words_of(
        "a an the this that these those each every either neither some any no all both few fewer"
        " many much more most less least several such other another own same i me my mine we us"
        " our ours you your yours he him his she her hers it its they them their theirs one itself"
        " himself herself themselves who whom whose which what when where why how there here be am"
        " is are was were been being have has had having do does did can could may might must"
        " shall should will would cannot not nor and or but so yet if because although though"
        " while whereas whether unless until since than as of in on at by for from to with without"
        " within into onto upon about above below over under between among through throughout"
        " during before after against along across around behind beneath beyond near off out up"
        " down toward towards via per despite also too very just only even still then now often"
        " always never sometimes once again however thus therefore almost already ever t"
    )
)
# British endings and letter pairs, with their American forms.
SPELLINGS = tuple(
    (re.compile(british), american)
    for british, american in (
        (r"(?<=\w{3})our", "or"),
        (r"(?<=\w{2}[tb])re(s?)$", r"er\1"),
        (r"(?<=\w{3}[iy])s(?=e[ds]?$|ing|ation)", "z"),
        (r"(?<=\w{3})ence$", "ense"),
        (r"[ao]e(?=\w{3})", "e"),
        (r"ogue$", "og"),
        (r"^sulph", "sulf"),
        (r"^aluminium", "aluminum"),
        (r"^grey", "gray"),
    )
)
SUFFIX = re.compile(
    r"(?:e|y|a|us|um|is|sis|se|ze|tic|ic|ics|ical|ically|icity|al|ally|ar|ary|an|ian|ish|ese|ly"
    r"|ed|ing|er|ers|or|ist|ism|ity|ness|ment|ance|ence|ant|ent|ancy|ency|ion|ation|ition|ive"
    r"|ative|ate|ated|ating|ator|atory|ory|ous|ful|less|able|ible|ize|ized|izing|ization|ure|age"
    r"|t|tion|sion|ce|cy)?"
)
SHORTEST_SHARED_STEM = 5  # with four letters, "mast" would join "master"
SHORTEST_COMPOUND_PART = 4  # "rain" in "rainfall", but not "ant" in "antelope"
LONGEST_REMEMBERED = 600  # characters
COMMON_SENSES = 2  # rarer senses make synonyms of words that no reader would confuse


@remembered
def root(word: str) -> str:
    """One spelling for every inflection of a lower-case word."""
    base = word if word in wordnet() else word.removesuffix("s")
    for pos in "nv":
        if bases := wordnet().base_forms(word, pos):
            # By use, or "gas" would be the plural of "Ga"; on a tie, the singular.
            base = max(bases, key=lambda b: (_uses(b), b != word)) if bases[1:] else bases[0]
            break
    for british, american in SPELLINGS:
        base = british.sub(american, base)
    return base


def _uses(lemma: str) -> int:
    return sum(sense.uses for sense in wordnet().entry(lemma))


def roots(text: str) -> list[str]:
    """The roots of a text's content words."""
    return list(map(root, _content_words(text)))


def _content_words(text: str) -> tuple[str, ...]:
    """Every candidate is compared with the same stem and key, so short texts are remembered."""
    return (_remembered_words if len(text) < LONGEST_REMEMBERED else _find_words)(text)


def _find_words(text: str) -> tuple[str, ...]:
    return tuple(word for word in words_of(text) if word not in FUNCTION_WORDS)


_remembered_words = lru_cache(5_000)(_find_words)


def without_article(phrase: str) -> str:
    return re.sub(r"^(?:the|an?) (?=\S)", "", phrase.strip(), flags=re.IGNORECASE)


def same_word(a: str, b: str) -> bool:
    """The same but for case, article, inflection, hyphens or spelling, or its abbreviation."""
    a, b = without_article(a), without_article(b)
    if re.search(r"[^\w\s.,'’-]|\d|^-", a + b):  # in formulas and numbers every mark counts
        return a.replace(" ", "").replace(",", "") == b.replace(" ", "").replace(",", "")
    joined = ["".join(map(root, words_of(unaccented(phrase)))) for phrase in (a, b)]
    return joined[0] == joined[1] or abbreviates(a, b) or abbreviates(b, a)


def abbreviates(short: str, phrase: str) -> bool:
    letters = short.replace(".", "").removesuffix("s")
    if len(letters) < 2 or not letters.isupper():
        return False
    words = words_of(phrase)
    content = [word for word in words if word not in FUNCTION_WORDS]
    return letters.lower() in {"".join(word[0] for word in each) for each in (words, content)}


@remembered
def _relatives(word: str) -> frozenset[str]:
    return frozenset(relative.lower() for relative in wordnet().family(word))


def same_family(a: str, b: str) -> bool:
    """Whether two words share a stem, as "evaporate" and "evaporation" do."""
    a, b = a.lower(), b.lower()
    if root(a) == root(b):
        return True
    # WordNet also links "lunar" to "moon", which gives nothing away to the eye.
    if a[:3] != b[:3] and not (a.endswith(b) or b.endswith(a)):
        return False
    if root(a) in _relatives(b) or root(b) in _relatives(a):
        return True
    short, long = sorted((root(a), root(b)), key=len)
    if not short.isalpha():
        return False
    for length in range(len(short), SHORTEST_SHARED_STEM - 1, -1):
        if short[:length] == long[:length] and all(
            SUFFIX.fullmatch(word[length:]) for word in (short, long)
        ):
            return True
    return _is_part_of(short, long)


def _is_part_of(part: str, compound: str) -> bool:
    rest = compound.removeprefix(part) if compound.startswith(part) else compound.removesuffix(part)
    return (
        rest != compound
        and min(len(part), len(rest)) >= SHORTEST_COMPOUND_PART
        and rest in wordnet()
    )


def synonyms(a: str, b: str) -> bool:
    """Whether the commonest sense of one is a common sense of the other."""
    a, b = without_article(a), without_article(b)
    for pos in "nvar":
        first, second = (wordnet().synsets(each, pos)[:COMMON_SENSES] for each in (a, b))
        if first and second and (first[0] in second or second[0] in first):
            return _is_often(a, pos) and _is_often(b, pos)
    return False


def _is_often(word: str, pos: str) -> bool:
    uses = [(sense.pos, sense.uses + 1) for sense in wordnet().senses(word)]
    return 4 * sum(count for part, count in uses if part == pos) >= sum(count for _, count in uses)


def shown_words(stem: str, phrase: str) -> list[str]:
    """The phrase's content words that the stem shows, as they are or through a relative."""
    seen = _content_words(stem)
    return [word for word in _content_words(phrase) if any(map(partial(same_family, word), seen))]


def shows(stem: str, key: str) -> bool:
    """Whether the stem has the key, its family, or the key's short or long form."""
    if len(shown_words(stem, key)) == len(roots(key)) > 0:
        return True
    if any(abbreviates(short, key) for short in re.findall(r"\b[A-Z][A-Z.]+s?\b", stem)):
        return True
    initials = (word[0] for word in _content_words(stem))
    return key.isupper() and len(key) > 2 and key.lower() in "".join(initials)


@remembered
def is_person(word: str) -> bool:
    """Whether "he" or "she" could refer to this word, as it is written."""
    if word.lower() in FUNCTION_WORDS:
        return False
    senses = wordnet().synsets(word.lower(), "n")[: None if word.istitle() else COMMON_SENSES]
    if not wordnet().synsets(word.lower()):
        return word[0].isupper()
    return word == "Blank" or any(wordnet().label(s) == "noun.person" for s in senses)
