"""The bank and the review page at 100,000 items.

    python -m benchmarks.bank_speed [--items N] [--database URL]

The items are made up, with the size and the word frequencies of real ones. Pages are fetched over
HTTP from the real server. A database that is given must be empty, or filled by an earlier run.
"""

import argparse
import os
import random
import socket
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from http.cookiejar import CookieJar
from itertools import accumulate
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from db.bank import add_items, get_item, taken
from db.bulk import moment, set_statuses, undo_bulk
from db.engine import engine, reading, transaction
from db.retire import delete_source
from db.search import Filter, count_items, list_items, stream_items
from db.stock import collections
from export.items.formats import export_items
from itembank import client
from itembank.review.access import Tokens
from itembank.review.backstage import Backstage
from itembank.review.server import HOST, make_server
from itembank.review.views.listing import ITEMS_A_PAGE
from itembank.review.views.overview import SOURCES_A_PAGE
from tasks.chains import CLOZE_ASSETS
from tasks.items import Candidate, NewItem, Provenance
from tasks.schema import ClozeRequest
from tasks.sources.articles import read_article
from tasks.terms import GAP, LEVELS, fingerprint

LARGE = "benchmark"  # a collection with nine tenths of the items, so that its name narrows little
ITEMS_A_SOURCE = 50
RUNS = 7
ONCE = range(1)
ARTICLE = Path(__file__).parents[1] / "examples" / "plate_tectonics.md"


class Maker:
    """Makes items of about 3 kB with their provenance, as the cloze chain does."""

    def __init__(self, seed: int) -> None:
        from wordfreq import top_n_list

        self.chance = random.Random(seed)
        self.vocabulary = top_n_list("en", 20_000)
        self.zipf = list(accumulate(1 / rank for rank in range(1, len(self.vocabulary) + 1)))

    def words(self, count: int) -> str:
        return " ".join(self.chance.choices(self.vocabulary, cum_weights=self.zipf, k=count))

    def item(self, source: str) -> NewItem:
        stem = f"{self.words(12).capitalize()} {GAP} {self.words(10)}."
        key, *others = self.chance.sample(self.vocabulary, 19)
        why = self.words(12)
        candidates = [Candidate(text=text, score=self.chance.random(), why=why) for text in others]
        return NewItem(
            kind="cloze",
            fingerprint=fingerprint(stem),
            stem=stem,
            key=key,
            distractors=others[:3],
            level=self.chance.choice(LEVELS),
            flaws=[],
            confidence=self.chance.random(),
            provenance=Provenance(
                source=source,
                passage=self.words(70),
                chosen=candidates[:3],
                runners_up=candidates[3:8],
                dropped=candidates[8:],
            ),
        )


def source_path(number: int) -> str:
    return f"/home/teacher/courses/science/unit-{number // 20:03}/reading-{number:05}.pdf"


def fill(count: int) -> None:
    """Four fifths stay pending: the review's order has the most to sort then."""
    maker = Maker(seed=1)
    for number in range(count // ITEMS_A_SOURCE):
        collection = LARGE if number % 10 else f"{LARGE}-{number // 50}"
        items = [maker.item(source_path(number)) for _ in range(ITEMS_A_SOURCE)]
        with transaction() as session:
            ids = [item.id for item in add_items(session, collection, items) if item]
            set_statuses(session, ids[:10], moment(session), "approved")
    if engine().dialect.name == "postgresql":  # as autovacuum would within a minute
        with engine().connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")


def report(name: str, work: Callable[[], object], runs: Iterable[object] = range(RUNS)) -> None:
    walls, cpus = [], []
    for _ in runs:
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        walls.append(1000 * (time.perf_counter() - wall))
        cpus.append(1000 * (time.process_time() - cpu))
    figures = (statistics.median(walls), max(walls), statistics.median(cpus))
    print(f"| {name} | " + " | ".join(f"{ms:,.0f}" for ms in figures) + " |", flush=True)


def open_page(backstage: Backstage) -> Callable[..., tuple[str, bytes]]:
    """Start the real server. Its visitor gives the path that it reached, and the body."""
    tokens, listener = Tokens(), socket.create_server((HOST, 0))
    threading.Thread(target=make_server(listener, tokens, backstage).run, daemon=True).start()
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
    address = f"http://{HOST}:{listener.getsockname()[1]}"

    def visit(path: str, **form: object) -> tuple[str, bytes]:
        with browser.open(address + path, urlencode(form).encode() or None) as response:
            return response.url.removeprefix(address), response.read()

    visit(f"/?token={tokens.lasting}")
    return visit


def time_pages(count: int) -> None:
    backstage = Backstage()
    visit = open_page(backstage)
    with reading() as session:
        pending = list_items(session, Filter(LARGE, statuses=("pending",)), limit=3 * RUNS)
    item = f"/items/{pending[0].id}"
    pages = {
        "overview": "/",
        "overview, its last page": f"/?page={count // ITEMS_A_SOURCE // SOURCES_A_PAGE}",
        "overview of a collection": f"/?collection={LARGE}",
        "the form for an article": "/make/article",
        "an item": f"{item}?status=pending",
        "an item of a collection": f"{item}?status=pending&collection={LARGE}",
        "an item of a search": f"{item}?search=water",
        "the next item of a source": f"{item}/next?{urlencode({'source': source_path(1)})}",
        "the next item of a search": f"{item}/next?search=water&status=pending",
        "the list": "/items",
        "the list, its last page": f"/items?page={count // ITEMS_A_PAGE}",
        "the list of a collection": f"/items?collection={LARGE}",
        "the list of a small collection": f"/items?collection={LARGE}-0&status=pending",
        "the list, four filters": f"/items?collection={LARGE}&status=pending&kind=cloze&level=B1",
        "the list, a filter that matches none": "/items?kind=sentence",
        "search for a word in most items": "/items?search=the",
        "search for a word in some": "/items?search=water&status=pending",
        "search for a word in a few": "/items?search=volcano",
        "search, a late page": f"/items?search=the&page={count // 100}",
        "search for two words in a collection": f"/items?search=water+people&collection={LARGE}",
        "search for a word in none": "/items?search=zyzzyva&status=pending",
        "the download form": "/download",
        "the download form of a search": "/download?search=water",
    }
    for name, path in pages.items():
        report(f"page: {name}", lambda: visit(path))  # noqa: B023
    queue = iter(pending)

    def approve() -> None:
        each = next(queue)
        visit(f"/items/{each.id}/approved?status=pending", revision=each.revision)

    report("page: approve, and show the next", approve)
    report("page: undo, and show the item", lambda: visit("/undo?status=pending", go=1))
    if all(asset.ready for asset in CLOZE_ASSETS):
        text, source = read_article(ARTICLE), "made by the benchmark"
        job = backstage.call(
            client.submit, ClozeRequest(text=text, collection=LARGE, source=source)
        )

        def while_it_runs() -> Iterator[None]:
            while not client.job(job).ended:
                yield
                time.sleep(0.2)

        name = "page: an item, while a job loads the models and makes ten questions"
        report(name, lambda: visit(item), while_it_runs())
        backstage.close()
        with transaction() as session:
            delete_source(session, LARGE, source)


def time_bank(count: int, folder: Path) -> None:
    maker, source = Maker(seed=2), "added by the benchmark"

    def jobs(size: int, runs: int) -> Iterator[list[NewItem]]:
        return iter([[maker.item(source) for _ in range(size)] for _ in range(runs)])

    def write(function: Callable[..., object], *arguments: object) -> object:
        with transaction() as session:
            return function(session, *arguments)

    def read(function: Callable[..., object], *arguments: object) -> object:
        with reading() as session:
            return function(session, *arguments)

    def export(name: str) -> None:
        with reading() as session:
            export_items(stream_items(session, Filter()), name, folder / "export")

    def approve_all_and_undo() -> None:
        with transaction() as session:
            undo_bulk(session, set_statuses(session, Filter(), moment(session), "approved").id)
            session.rollback()

    small, large = jobs(10, RUNS), jobs(5_000, 1)
    report("add a job's 10 items", lambda: write(add_items, LARGE, next(small)))
    report("add a job's 5,000 items", lambda: write(add_items, LARGE, next(large)), ONCE)
    write(delete_source, LARGE, source)
    with reading() as session:
        held = list_items(session, Filter(LARGE), limit=7_500)
    asked = [text for item in held for text in (item.fingerprint, fingerprint(item.id))]
    report("duplicate check, 150 sentences", lambda: read(taken, LARGE, asked[:150]))
    report("duplicate check, 15,000 sentences", lambda: read(taken, LARGE, asked))
    report("get an item by the start of its id", lambda: read(get_item, held[0].id[:10]))
    report("list the first 50", lambda: read(list_items, Filter()))
    for name in ("jsonl", "moodle"):
        report(f"export {count:,} as {name}", lambda: export(name), ONCE)  # noqa: B023
    report("approve all that are pending, and undo it", approve_all_and_undo, ONCE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--database", help="default: SQLite, in a temporary folder")
    parser.add_argument("--only", choices=["pages", "bank"])
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ITEMBANK_DATABASE_URL"] = given.database or f"sqlite:///{folder}/bank.sqlite"
        with reading() as session:
            names = collections(session)
        if not all(name.startswith(LARGE) for name in names):
            parser.error("That bank holds items of its own. Give an empty database.")
        if not names:
            fill(given.items)
        with reading() as session:
            count = count_items(session, Filter())
        print(f"{count:,} items on {engine().dialect.name}, in milliseconds\n")
        print("| work | median | slowest | this process's CPU |\n|---|--:|--:|--:|")
        if given.only != "bank":
            time_pages(count)
        if given.only != "pages":
            time_bank(count, Path(folder))


if __name__ == "__main__":
    main()
