"""Time and peak memory of every feature through each interface, at three sizes.

    python -m benchmarks.interfaces DATA [bank] [cli] [api] [broker] [page]

DATA has `articles/`, `cloze/` and `sentences/`, as docs/benchmarks.md describes. The broker is a
Redis server, started here with a PostgreSQL one on spare ports.
"""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.interfaces import bank, making
from benchmarks.interfaces.cases import cases

# The page goes before the API, whose models would stay in this process and count as its memory.
WAYS = {
    "cli": making.by_command,
    "page": making.by_page,
    "api": making.by_api,
    "broker": making.by_broker,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["bank", *WAYS])
    parser.add_argument("--only", default="", help="the cases with this in their name")
    given = parser.parse_args()
    os.environ.pop("ITEMBANK_BROKER_URL", None)
    chosen = [case for case in cases(given.data) if given.only in case.name]
    for part in given.parts:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["ITEMBANK_DATABASE_URL"] = f"sqlite:///{folder}/bank.sqlite"
            if part == "bank":
                bank.main(Path(folder))
                continue
            own = [c for c in chosen if part != "page" or c.request["kind"] in making.FORMS]
            for case, (made, cost) in zip(own, WAYS[part](own, Path(folder)), strict=True):
                print(f"{part:<7}{case.name:<44}{made:>5} made  {cost}", flush=True)


if __name__ == "__main__":
    main()
