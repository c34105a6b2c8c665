"""The same requests through each interface. Each way yields how many it made, and the cost."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import psutil

import itembank
from benchmarks.bank_speed import open_page
from benchmarks.interfaces import cost
from benchmarks.interfaces.cases import Case
from benchmarks.service.fleet import REAL, ROOT, Fleet
from benchmarks.service.outside import outside
from benchmarks.service.servers import PostgreSQL, Redis
from itembank.review.backstage import Backstage

Outcomes = Iterator[tuple[int, cost.Cost]]
FORMS = {"cloze": "/make/article", "sentences": "/make/words"}  # the page has no others
POLL_SECONDS = 0.1
BEES = {"stem": "Bees make _____.", "key": "honey", "distractors": ["silk", "milk", "wool"]}
WARM_UP = (
    {"kind": "cloze", "text": (ROOT / "examples" / "plate_tectonics.md").read_text("utf-8")},
    {"kind": "check", "rows": [BEES]},
    {"kind": "sentences", "concepts": ["dog", "park"]},
)


def by_command(cases: list[Case], _folder: Path) -> Outcomes:
    """Cold: a new process, which loads its models from the disk's cache."""
    cost.of_command("jobs")
    for _, request in cases:
        count = ["-n", request["count"]] if "count" in request else []
        file = ["--file", "-"] if request["kind"] == "sentences" else ["-"]
        stdin = request.get("text") or "\n".join(map(json.dumps, request["rows"]))
        lines, spent = cost.of_command(request["kind"], *file, *count, "--json", stdin=stdin)
        yield sum("reason" not in json.loads(line) for line in lines.splitlines()), spent


def by_api(cases: list[Case], _folder: Path) -> Outcomes:
    """Warm, in this process."""

    def ask(request: dict[str, object]) -> int:
        return len(itembank.wait(itembank.submit(request)).items)

    for request in _warm_up(cases):
        ask(request)
    for _, request in cases:
        yield cost.of_call(partial(ask, request), psutil.Process())
    from workers import embedded

    embedded.stop()


def by_broker(cases: list[Case], folder: Path) -> Outcomes:
    """Warm: from publishing plain JSON to reading the reply. CPU and memory are the worker's."""
    with ExitStack() as stack:
        database, broker, fleet = PostgreSQL(), Redis(), Fleet(folder, REAL)
        for part in (database, broker, fleet):
            stack.callback(part.remove)
        database.start()
        broker.start()
        worker = fleet.start(ITEMBANK_DATABASE_URL=database.url, ITEMBANK_BROKER_URL=broker.url)
        fleet.wait_until_ready()
        client = outside(broker.url, os.environ.get("ITEMBANK_QUEUE_PREFIX", "itembank"))
        for request in _warm_up(cases):
            client.ask(request)
        for _, request in cases:
            reply, spent = cost.of_call(partial(client.ask, request), psutil.Process(worker.pid))
            yield len(reply["items"]), spent


def by_page(cases: list[Case], _folder: Path) -> Outcomes:
    """Warm: from sending the form until the progress page, asked for often, says it is done."""
    backstage = Backstage()
    visit = open_page(backstage)

    def ask(request: dict[str, Any]) -> int:
        rows = request.get("rows", [request])
        text = request.get("text") or "\n".join(", ".join(row["concepts"]) for row in rows)
        form = {"text": text, "count": request.get("count", 10), "level": rows[0].get("level", "")}
        path, body = visit(FORMS[request["kind"]], **form)
        while b"data-live" in body:
            time.sleep(POLL_SECONDS)
            _, body = visit(path)
        return itembank.jobs(1)[0].made

    try:
        for request in _warm_up(cases):
            ask(request)
        for _, request in cases:
            yield cost.of_call(partial(ask, request), psutil.Process())
    finally:
        backstage.close()


def _warm_up(cases: list[Case]) -> list[dict[str, object]]:
    kinds = {case.request["kind"].replace("distractors", "cloze") for case in cases}
    return [dict(request) for request in WARM_UP if request["kind"] in kinds]
