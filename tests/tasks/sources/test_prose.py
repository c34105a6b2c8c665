import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tasks.sources.blocks import Block, to_markdown
from tasks.sources.prose import Paragraph, paragraphs

BEES = "Bees collect nectar from flowers and turn it into honey inside the hive."
ANTS = "Dr. Okafor found that ants follow a trail of scent - not sight - back to the nest in 1998."


def texts(markdown):
    return [paragraph.text for paragraph in paragraphs(markdown)]


@pytest.mark.parametrize(
    "clutter",
    [
        "# A heading that is a sentence.",
        "A title with no full stop",
        "== A wiki heading ==",
        "```python\nprint('Code is not prose.')\n```",
        "    total = price * 2\n    print(total)",
        "| Part | Use |\n|---|---|\n| Wing | It lifts the bee. |",
        "Part\tUse\tCount\nWing\tlift\t4",
        "<table><tr><th>Part</th></tr>\n\n<tr><td>It lifts the bee.</td></tr></table>",
        '![A bee sits on a flower.](bee.png "The bee is feeding."){: #figure-1}',
        "![Bee](bee.png)\n*The bee is feeding.*",
        "*Figure 2.1. The bee is feeding.*",
        "Table 3 The parts of a bee are listed here.",
        "Source: The survey was made in spring.",
        "<figure>\n<figcaption>\nThe bee is feeding.\n</figcaption>\n\n</figure>",
        "<!-- A remark.\n\nIt goes on. -->",
        "<script>\nalert('A script runs.')\n\nmore()\n</script>",
        "[^1]: This is a footnote.\n\n    It goes on.",
        "[1]: https://example.org/bees",
        "$$\nE = mc^2\n$$",
        "Pollination . . . . . . . . . . 12",
        '<div data-type="exercise" markdown="1">\nBees are mammals.\n\n</div>',
        "Which of these is false?\n\n1. Bees are mammals.\n2. Bees have wings.",
        "Why do bees dance?\na) They are cold.\nb) They are lost.",
        "Why do bees dance?\nA. They are cold.\nB. They are lost.",
        '{: summary="' + "This table lists the bees of one hive. " * 20 + '"}',
        'Why do bees dance?\n\n1.  They are cold.\n2.  They are lost.\n{: type="a"}',
        "## References\n\nOkafor, N. (1998). Ants smell their way.\n\n## Ants",
    ],
)
def test_what_is_not_body_prose_is_left_out(clutter):
    assert texts(f"---\ntitle: Insects are small.\n---\n{BEES}\n\n{clutter}\n\n{ANTS}") == [
        BEES,
        ANTS,
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        "Water is H₂O, E = mc², and 3 < x < 5.",
        r"Half is $\frac{1}{2}$, and $a_1 * b_1 * c_[1]$ or \(x_i^2\) is not.",
        "The product 2*3*4 equals a*b*c when x<y and z>0.",
        "It costs $5 for one and $9 for two.",
        "A chance lies in the interval [0, 1], and a[1] is the second entry.",
        "See https://example.org/a_b_c?x=1&copy=2 for the list.",
        "A model writes <pad> or [MASK] where _____ stands.",
        "Rain 🌧️ fills rivers.",
        "E. coli lives in the gut.",
        "Figure skating is a sport, and Table 2 shows it.",
        "The war (1914–1918) ended at last (November 1918).",
        "THE WHOLE TEXT IS IN CAPITALS.",
    ],
)
def test_formulas_addresses_and_odd_text_stay_as_written(sentence):
    assert texts(sentence) == [sentence]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Bees dance [12].", "Bees dance."),
        ("Bees dance.[1][2–4] Ants do not.[citation needed]", "Bees dance. Ants do not."),
        ("Bees dance[^a] (Frisch et al., 1967; Lee, 2001) daily.", "Bees dance daily."),
        (r"Bees dance ([\[link\]](#figure)) often (see Figure 3.1).", "Bees dance often."),
        ("Bees dance. As shown in [12], they turn. Ants do not.", "Bees dance. Ants do not."),
        ("Bees [dance](https://example.org) &amp; <em>hum</em>.", "Bees dance & hum."),
        ("CO<sub>2</sub> fills 9 m<sup>3</sup> of air.<sup>4</sup>", "CO₂ fills 9 m³ of air."),
        (
            "The bee’s  ﬂight\xa0is\u200b swi\xadft in the cafe\u0301.",
            "The bee’s flight is swift in the café.",
        ),
        ("\x1b[32mBees dance.\x1b[0m", "Bees dance."),
        ("**Dancing.** Bees dance.", "Bees dance."),
        ("\tBees dance.", "Bees dance."),
        ("Bees dance.\n-------", "Bees dance."),
    ],
)
def test_marks_leave_the_sentence(written, read):
    assert texts(written) == [read]


def test_a_paragraph_knows_its_heading_and_terms():
    markdown = '## Hives\n\nThe **queen**{: data-type="term"} lays eggs in *brood\ncells*.'
    assert paragraphs(markdown) == [
        Paragraph("The queen lays eggs in brood cells.", "Hives", ("queen", "brood cells"))
    ]


def test_list_entries_are_apart_and_lose_their_markers():
    found = paragraphs("Bees need:\n• Bees drink water.\n• pollen\n- Hives need shade.\n1. a queen")
    assert [(each.text, each.listed) for each in found] == [
        ("Bees need:", False),
        ("Bees drink water.", True),
        ("pollen", True),
        ("Hives need shade.", True),
        ("a queen", True),
    ]


def test_steps_after_a_question_are_not_taken_for_options():
    assert texts("How is honey made?\n\n1. Bees collect nectar.")[-1] == "Bees collect nectar."


@pytest.mark.parametrize("width", range(56, 100, 3))
def test_wrapped_lines_are_joined_at_any_width(width):
    wrapped = textwrap.fill(f"{BEES} {ANTS} {BEES}", width)
    assert " ".join(texts(f"Insects\n{wrapped}")) == f"{BEES} {ANTS} {BEES}"


def test_one_paragraph_a_line_stays_apart_with_its_headings():
    long = f"{BEES} {BEES}"
    assert paragraphs(f"Bees\n{long}\nAnts\n{ANTS}") == [
        Paragraph(long, "Bees"),
        Paragraph(ANTS, "Ants"),
    ]


def test_double_spaced_lines_are_joined():
    assert texts(textwrap.fill(BEES, 50).replace("\n", "\n\n")) == [BEES]


def test_the_words_around_a_displayed_formula_are_not_run_together():
    before, after = "The area that a bee can search is given by", "where r is its range."
    assert texts(f"{before}\n\n$$\\pi r^2$$\n\n{after}")[-1] == after


@pytest.mark.parametrize(
    "word",
    [
        *[
            "evapo|ration",
            "ground|water",
            "in|side",
            "photo|synthesis",
            "plasmo|desmata",
            "mak|ing",
        ],
        *["low-|lying", "well-|known", "long-|term", "day-to-|day", "Anglo-|Saxon", "oxygen-|rich"],
    ],
)
def test_a_word_broken_at_the_margin_keeps_only_its_own_hyphen(word):
    broken = word.replace("-|", "|").replace("|", "-\n")
    assert texts(f"We spoke of {broken} today.") == [f"We spoke of {word.replace('|', '')} today."]


def test_a_very_long_paragraph_loses_nothing():
    assert texts("The **queen** lays eggs. " * 1000) == [("The queen lays eggs. " * 1000).strip()]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"ab \n\t[]()<>*_`$\\|#-.!&{}:•^", "<div>", "</div>", "<sup>", "</sup>"])
    )
)
def test_any_text_gives_tidy_paragraphs(pieces):
    for text in texts("".join(pieces)):
        assert text
        assert text == " ".join(text.split())


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text("ab <>*_`$\\|#&{}:~!=", max_size=30))
def test_a_readers_text_survives_being_written_as_markdown(middle):
    text = " ".join(f"Bees {middle} dance.".split())
    assert paragraphs(to_markdown([Block(text, ("Bees",))])) == [Paragraph(text, "", ("Bees",))]


def test_a_long_description_in_a_tables_tag_is_not_prose():
    summary = "The first row gives the salt and its solubility. " * 300
    text = f'<table summary="{summary}"><tr><td>salt</td></tr></table>\n\nSalt dissolves in water.'
    assert [paragraph.text for paragraph in paragraphs(text)] == ["Salt dissolves in water."]
