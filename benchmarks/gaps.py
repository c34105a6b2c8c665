"""How fast `segment` is as a text grows: python -m benchmarks.gaps ARTICLES_FOLDER

The folder's text and Markdown files are joined, and cut to each size. Each size is timed once, on
paragraphs that no earlier size has read, so that the word caches give no more help than in use.
"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

from export.models.setup import ensure
from tasks.assets import READER, WORDNET
from tasks.cloze import segment
from tasks.schema import ClozeRequest
from tasks.sources.prose import paragraphs

JOBS = ((3_000, 10), (3_000, 10), (3_000, 10), (30_000, 10), (30_000, 200), (250_000, 10))
WARM_UP = "Molten rock below the surface is called magma."


def prose(folder: Path) -> Iterator[str]:
    for path in sorted(folder.iterdir()):
        yield from (each.text for each in paragraphs(path.read_text("utf-8", errors="replace")))


def take(source: Iterator[str], words: int) -> str:
    taken = []
    for paragraph in source:
        taken.append(paragraph)
        if (words := words - len(paragraph.split())) <= 0:
            break
    return "\n\n".join(taken)


def timed(text: str, count: int) -> float:
    started = time.process_time()
    segment.run(ClozeRequest(text=text, count=count), lambda fingerprints: set())
    return time.process_time() - started


def main(folder: Path) -> None:
    ensure([READER, WORDNET])
    print(f"Loading: {timed(WARM_UP, 1):.1f} CPU seconds.\n")
    print("| words | questions asked | CPU seconds |\n|---|---|---|")
    source = prose(folder)
    for words, count in JOBS:
        if text := take(source, words):
            print(f"| {len(text.split()):,} | {count} | {timed(text, count):.2f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
