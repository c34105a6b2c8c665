"""The words that the writer may use, spelt in BART's tokens, each with its level."""

from collections import defaultdict

from tokenizers import Tokenizer
from wordfreq import top_n_list

from tasks.language.cefr import word_rank
from tasks.language.inflect import lemmas
from tasks.sentences.classroom import EVERYDAY_NAMES, UNFIT
from tasks.sentences.vocabulary import BARRED, EASY_RANKS, ENDS_HERE, Tables
from tasks.terms import LEVELS

FORMS = 50_000  # the commonest word forms; the last is used about once in three million words
# The inflection dictionary has only nouns, verbs, adjectives and adverbs.
FUNCTION_WORDS = (
    "a an the and or but nor if as at by for from in into of on onto to with without within upon "
    "than that this these those there they them their theirs themselves he him his himself she "
    "her hers herself it its itself we us our ours ourselves you your yours yourself me my mine "
    "myself who whom whose which what whatever whoever whichever when whenever where wherever "
    "whereas whether while although though because since unless until during despite among amid "
    "amidst against between beside besides toward towards via per each every everyone everybody "
    "everything someone somebody something anyone anybody anything nobody nothing none no not "
    "another any some both either neither such two three four five six seven eight nine ten "
    "eleven twelve fifteen twenty thirty forty fifty hundred thousand can cannot could may might "
    "must shall should will would ought don't doesn't didn't isn't aren't wasn't weren't hasn't "
    "haven't hadn't won't wouldn't can't couldn't shouldn't o'clock"
)
MARKS = (".", ",", "'", "'s", "'m", "'re", "'ve", "'ll", "'d")
# Scored but never written. If the model wants one badly, the sentence is given up.
WATCHED = ("-", "!", "?", ";", ":", ' "', " (")


def spelling_tables(tokenizer: Tokenizer) -> Tables:
    words = writers_words()
    spelt = {word: tokenizer.encode(f" {word}", add_special_tokens=False).ids for word in words}
    # For each run of tokens, the easiest word that each next token leads to.
    onward: dict[tuple[int, ...], dict[int, int]] = defaultdict(dict)
    inside, openers = {}, {}
    for word, rank in sorted(words.items(), key=lambda pair: -pair[1]):
        opening = tokenizer.encode(f" {word[0].upper()}{word[1:]}", add_special_tokens=False).ids
        inside[spelt[word][0]] = openers[opening[0]] = rank
        for tokens in (spelt[word], opening):
            for length, token in enumerate([*tokens[1:], ENDS_HERE], 1):
                onward[tuple(tokens[:length])][token] = rank
    for marks, rank in ((MARKS, 0), (WATCHED, BARRED)):
        inside |= {tokenizer.encode(mark, add_special_tokens=False).ids[0]: rank for mark in marks}
    rest = set(range(tokenizer.get_vocab_size())) - inside.keys()
    return Tables(
        bands={
            "openers": sorted(openers.items()),
            "easy": sorted(p for p in inside.items() if p[1] < EASY_RANKS or p[1] == BARRED),
            "hard": sorted(p for p in inside.items() if EASY_RANKS <= p[1] < BARRED),
            "rest": [(token, BARRED) for token in sorted(rest)],
        },
        onward={
            " ".join(map(str, run)): " ".join(f"{t} {rank}" for t, rank in sorted(nexts.items()))
            for run, nexts in onward.items()
        },
    )


def writers_words() -> dict[str, int]:
    listed = [word for word in top_n_list("en", FORMS) if word.isalpha() and word.isascii()]
    words = [word for word in listed if len(word) > 1 and lemmas(word) and not UNFIT.search(word)]
    names = [form for word in listed[:8000] for form in (word.title(), word.upper())]
    words += [*FUNCTION_WORDS.split(), *filter(EVERYDAY_NAMES.fullmatch, names)]
    hardest = len(LEVELS) - 1
    return {word: hardest if (rank := word_rank(word)) is None else rank for word in words}
