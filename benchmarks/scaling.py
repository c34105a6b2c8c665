"""Two cores against one on the real cloze chain, and the job layer's share of a job.

python -m benchmarks.scaling FOLDER_OF_ARTICLES

Every figure comes from new processes, so that no cache has seen the texts.
"""

import argparse
import multiprocessing
import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.service.fleet import REAL, ROOT
from benchmarks.service.installation import BROKERS, installation, passages, stage_totals

SMALL_WORDS, SMALL_COUNT = 600, 5
WARM_UP = {"kind": "cloze", "text": (ROOT / "examples" / "plate_tectonics.md").read_text()}
# The workers, and the threads of each. The others are compared with the first.
FLEETS = {
    "one core": (1, 1),
    "one worker on two cores": (1, None),
    "two workers on two cores": (2, None),
    "two workers, held to one core each": (2, 1),
}
Request = dict[str, Any]
Loads = dict[str, list[Request]]
Run = Callable[[list[Request]], list[dict[str, Any]]]


class Timing(NamedTuple):
    wall: float
    in_stages: float
    items: list[list[str]]


def timed(run: Run, requests: list[Request], collection: str) -> Timing:
    before, started = stage_totals()[1], time.monotonic()
    replies = run([request | {"collection": collection} for request in requests])
    wall = time.monotonic() - started
    items = [[item["stem"], *item["distractors"]] for reply in replies for item in reply["items"]]
    return Timing(wall, stage_totals()[1] - before, sorted(items))


def warm_and_time(run: Run, loads: Loads, workers: int, label: str) -> dict[str, Timing]:
    for number in range(2):
        timed(run, [WARM_UP] * workers, f"{label} warm {number}")
    return {name: timed(run, requests, f"{label} {name}") for name, requests in loads.items()}


def on_broker(broker: str, loads: Loads) -> dict[str, dict[str, Timing]]:
    timings = {}
    with installation(broker, REAL) as site:
        for name, (workers, threads) in FLEETS.items():
            for worker in site.fleet.alive():
                worker.terminate()
                worker.wait()
            for _ in range(workers):
                site.fleet.start(ITEMBANK_THREADS=str(threads or ""))
            site.fleet.wait_until_ready()
            label = f"{workers} {threads}"
            timings[name] = warm_and_time(lambda some: site.run(some, 8), loads, workers, label)
    return timings


def _embedded(loads: Loads, cores: int) -> dict[str, Timing]:
    import itembank

    def run(requests: list[Request]) -> list[dict[str, Any]]:
        jobs = [itembank.submit(request) for request in requests]
        return [{"items": list(map(dict, itembank.wait(job).items))} for job in jobs]

    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    with TemporaryDirectory() as folder:
        os.environ.update(ITEMBANK_DATABASE_URL=f"sqlite:///{folder}/bank", ITEMBANK_BROKER_URL="")
        return warm_and_time(run, loads, 1, "embedded")


def embedded(loads: Loads) -> dict[str, dict[str, Timing]]:
    timings = {}
    for name, cores in (("one core", 1), ("two cores", 2)):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            timings[name] = process.submit(_embedded, loads, cores).result()
    return timings


def report(way: str, timings: dict[str, dict[str, Timing]]) -> None:
    (_, on_one), *others = timings.items()
    for load, one in on_one.items():
        # With no broker the stages overlap even on one core, so their times cannot be summed.
        outside = f", {1 - one.in_stages / one.wall:.1%} outside stages" if way in BROKERS else ""
        print(f"{way}, {load}, {len(one.items)} items: {one.wall:.1f} s on one core{outside}")
        for name, each in others:
            two = each[load]
            items = "the same items" if two.items == one.items else "OTHER ITEMS"
            print(f"    {name}: {two.wall:.1f} s, {one.wall / two.wall:.2f} times, {items}")


def main() -> None:
    ways = ["embedded", *BROKERS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--items", type=int, default=80, help="in each load")
    parser.add_argument("--ways", nargs="+", choices=ways, default=ways)
    given = parser.parse_args()
    texts = passages(given.articles, SMALL_WORDS)
    small, large = texts[: given.items // SMALL_COUNT], "".join(texts)
    loads = {
        "one large job": [{"kind": "cloze", "text": large, "count": given.items}],
        f"{len(small)} small jobs": [
            {"kind": "cloze", "text": text, "count": SMALL_COUNT} for text in small
        ],
    }
    for way in given.ways:
        report(way, embedded(loads) if way == "embedded" else on_broker(way, loads))


if __name__ == "__main__":
    main()
