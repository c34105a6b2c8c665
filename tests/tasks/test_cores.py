import threading

import pytest

from tasks.cores import cores, in_parts, side_by_side


def test_items_run_at_the_same_time_and_come_back_in_order(monkeypatch):
    monkeypatch.setenv("ITEMBANK_THREADS", "3")
    all_here = threading.Barrier(3, timeout=30)

    def double(number):
        all_here.wait()
        return 2 * number

    assert side_by_side(double, range(9)) == list(range(0, 18, 2))


@pytest.mark.parametrize("threads", [1, 2])
def test_no_more_threads_work_than_the_setting_allows(threads, monkeypatch):
    monkeypatch.setenv("ITEMBANK_THREADS", str(threads))
    assert cores() == threads
    assert len(set(side_by_side(lambda _: threading.get_ident(), range(200)))) <= threads


def test_work_that_shares_itself_out_again_does_not_wait_for_its_own_thread(monkeypatch):
    monkeypatch.setenv("ITEMBANK_THREADS", "2")
    sums = side_by_side(lambda n: sum(side_by_side(abs, range(-n, 0))), range(6))
    assert sums == [0, 1, 3, 6, 10, 15]


def test_an_error_reaches_the_caller_and_spares_later_work(monkeypatch):
    monkeypatch.setenv("ITEMBANK_THREADS", "2")
    with pytest.raises(ZeroDivisionError):
        side_by_side(lambda n: 1 / n, [2, 1, 0, 1])
    assert side_by_side(lambda n: 1 / n, [1, 2]) == [1, 0.5]


@pytest.mark.parametrize("threads", ["1", "2", "16"])
def test_parts_hold_every_item_once_and_in_order(threads, monkeypatch):
    monkeypatch.setenv("ITEMBANK_THREADS", threads)
    for count in range(70):
        parts = in_parts(list(range(count)))
        assert all(parts)
        assert [item for part in parts for item in part] == list(range(count))
