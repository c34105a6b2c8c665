"""The check stage: the flaw rules, and what only a model can add to them."""

from tasks.check.kinds import has_odd_one_out
from tasks.check.second_keys import has_second_key
from tasks.check.twins import has_twins
from tasks.cores import side_by_side
from tasks.drafts import Draft
from tasks.inference.encoder import minilm
from tasks.language.flaws import RULES, find_flaws
from tasks.language.flaws.forms import asks_for_a_form
from tasks.language.flaws.question import Question
from tasks.options import Options

# Each of these makes an option stand out by itself, so `odd_one_out` would name it twice.
EXPLAINS_ODDNESS = {"inflection_cue", "length_cue", "duplicate_options", "convergence_cue"}
EXPLAINS_LIKELINESS = {
    "second_key",
    "article_cue",
    "inflection_cue",
    "needs_context",
    "odd_one_out",
}


def run(drafts: list[Draft], options: Options) -> list[Draft]:
    def check(draft: Draft) -> Draft:
        if item := draft.item:
            item.flaws = flaws_of(Question(item.stem or "", item.key or "", item.distractors or []))
        return draft

    return side_by_side(check, drafts)


def flaws_of(question: Question) -> list[str]:
    if asks_for_a_form(question.options):  # its options are meant to mean the same
        return find_flaws(*question)
    found = set(find_flaws(*question))
    vectors = minilm().embed(question.options)
    if "duplicate_options" not in found and has_twins(question, vectors[1:]):
        found.add("duplicate_options")
    if not found & EXPLAINS_ODDNESS and has_odd_one_out(question.options, vectors):
        found.add("odd_one_out")
    # Options that are ruled out make the rest look likely, and so does a vague stem.
    if not found & EXPLAINS_LIKELINESS and has_second_key(question):
        found.add("second_key")
    return [name for name in RULES if name in found]
