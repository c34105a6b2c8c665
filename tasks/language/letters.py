"""One spelling for "Chávez" and "Chavez", and for "σ bond" and "sigma bond"."""

import re
import unicodedata

ACCENT = re.compile("[\u0300-\u036f]")
GREEK = re.compile("[α-ω]")


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    bare = ACCENT.sub("", unicodedata.normalize("NFD", text))
    return GREEK.sub(lambda letter: unicodedata.name(letter[0]).split()[-1].lower(), bare)
