"""The real chains on a cpu worker and a gpu worker, on both brokers."""

import psutil
import pytest

from benchmarks.service.fleet import ROOT
from itembank import client
from tasks import assets
from tasks.schema import parse_request

REQUESTS = [
    {"kind": "cloze", "text": (ROOT / "examples" / "plate_tectonics.md").read_text(), "count": 3},
    {"kind": "sentences", "concepts": ["dog", "park"], "level": "A2", "count": 2},
]


@pytest.fixture(scope="module")
def embedded_items(models, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ITEMBANK_DATABASE_URL", f"sqlite:///{tmp_path_factory.mktemp('b')}/b.sqlite")
        patch.delenv("ITEMBANK_BROKER_URL", raising=False)
        results = [client.run(parse_request(request)) for request in REQUESTS]
        from workers import embedded

        embedded.stop()
    return [[item.short() for item in result.items] for result in results]


def libraries(worker):
    family = [psutil.Process(worker.pid), *psutil.Process(worker.pid).children()]
    return " ".join(mapped.path for process in family for mapped in process.memory_maps())


def test_workers_give_the_items_that_a_command_gives_and_load_only_their_part(
    embedded_items, postgresql_bank, broker, start_worker
):
    cpu, gpu = start_worker("cpu"), start_worker("gpu")
    assert [broker.ask(request)["items"] for request in REQUESTS] == embedded_items
    assert [len(items) for items in embedded_items] == [3, 2]
    bert = str(assets.BERT.location)
    assert bert in libraries(gpu) and bert not in libraries(cpu)
    assert "libtorch" not in libraries(gpu) + libraries(cpu)
