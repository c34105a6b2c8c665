import os
import random
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import itembank
from benchmarks.service import standins
from db import review
from db.wording import Wording
from tasks.errors import BadRequest
from tasks.terms import GAP
from tests import made_items
from tests.lessons import BODY, EARTH, write
from workers import waiting
from workers.refresh.run import preview, refresh
from workers.refresh.sources import add_source, delete_source, list_sources, remove_source


def items(*statuses):
    return list(itembank.items(itembank.Filter(statuses=statuses)))


def live():
    return Counter(Path(item.provenance.source).name for item in items("pending", "approved"))


def sentence(item):
    return item.stem.replace(GAP, item.key)


def by_name(reports):
    return {Path(report.path).name: report for report in reports}


def test_each_file_is_stocked_and_a_second_refresh_starts_no_job(any_bank, course):
    add_source(course, 3)
    assert [(one.state, one.added, one.live) for one in refresh()] == [("new", 3, 3)] * 2
    assert live() == {"body.md": 3, "earth.txt": 3}

    os.utime(course / "body.md", (0, 0))
    assert [(one.state, one.asked) for one in refresh()] == [("unchanged", 0)] * 2
    assert len(itembank.jobs()) == 2


def test_a_rejected_item_is_replaced_by_another(course):
    add_source(course / "body.md", 2)
    refresh()
    rejected = itembank.reject(items()[0].id)
    assert refresh()[0].added == 1
    assert live() == {"body.md": 2}
    assert [item.id for item in items("rejected")] == [rejected.id]


def test_a_text_that_is_used_up_is_not_asked_again_until_it_changes(course):
    add_source(course / "body.md", 8)
    [first], [second] = refresh(), refresh()
    assert first.live == 6
    assert (second.asked, second.reason) == (0, first.reason)
    assert "6 of 8" in second.reason
    assert len(itembank.jobs()) == 1

    write(course / "body.md", BODY + EARTH)
    [third] = refresh()
    assert (third.state, third.live, third.reason) == ("changed", 8, None)


def test_only_unreviewed_items_are_retired_when_their_sentence_goes(any_bank, course):
    add_source(course / "body.md", 5)
    refresh()
    approved, rejected, edited, pending, stays = items()
    itembank.approve(approved.id)
    itembank.reject(rejected.id)
    wording = Wording(stem=f"My own {GAP}.", key=edited.key, distractors=edited.distractors)
    made_items.write(review.edit, edited.id, wording)

    write(course / "body.md", [sentence(stays), *EARTH])
    [report] = refresh()
    assert (report.retired, report.kept, report.added, report.live) == (1, 2, 2, 5)
    now = [itembank.item(item.id) for item in (approved, rejected, edited, pending, stays)]
    assert [item.status for item in now] == [
        "approved",
        "rejected",
        "pending",
        "retired",
        "pending",
    ]
    assert now[2].stem == f"My own {GAP}."


def test_saving_a_file_in_another_form_retires_nothing(course):
    add_source(course / "body.md", 4)
    refresh()
    wrapped = " ".join(BODY).replace(" is called ", " is\r\ncalled ")
    (course / "body.md").write_bytes(b"\xef\xbb\xbf# The body\r\n\r\n" + wrapped.encode())
    [report] = refresh()
    assert (report.state, report.retired, report.asked) == ("changed", 0, 0)


def test_a_deleted_file_retires_its_items_and_its_return_restores_them(course):
    add_source(course, 2)
    refresh()
    before = {item.id for item in items("pending")}
    (course / "body.md").unlink()
    assert by_name(refresh())["body.md"].retired == 2
    assert list(by_name(refresh())) == ["earth.txt"]

    write(course / "body.md", BODY)
    assert by_name(refresh())["body.md"].restored == 2
    assert {item.id for item in items("pending")} == before


@pytest.mark.parametrize("name", ["a.md", "z.md"])
def test_a_renamed_file_keeps_its_items(course, name):
    add_source(course, 2)
    refresh()
    (course / "body.md").rename(course / name)
    refresh()
    assert live() == {name: 2, "earth.txt": 2}
    assert len(items()) == 4


def test_a_missing_folder_or_an_empty_mount_point_retires_nothing(course, tmp_path):
    add_source(course, 2)
    refresh()
    course.rename(tmp_path / "away")
    [missing] = refresh()
    course.mkdir()
    [empty] = refresh()
    for report in (missing, empty):
        assert report.state == "unreadable"
        assert "Nothing was retired" in report.problem
    assert live() == {"body.md": 2, "earth.txt": 2}


def test_a_folder_that_cannot_be_listed_retires_nothing(course, monkeypatch):
    add_source(course, 2)
    refresh()
    scandir = os.scandir

    def forbid(path):  # permissions do not stop root
        if Path(path).name == "term 2":
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", forbid)
    assert "cannot be read" in refresh()[0].problem
    assert items("retired") == []


def test_deleting_a_folders_last_file_retires_its_items(course):
    add_source(course / "term 2", 2)
    refresh()
    (course / "term 2" / "earth.txt").unlink()
    assert refresh()[0].retired == 2


@pytest.mark.parametrize("contents", [b"", b"\x89PNG\r\n\x1a\n\0\0"])
def test_a_damaged_file_retires_nothing_and_spares_the_others(course, contents):
    add_source(course, 2)
    refresh()
    (course / "body.md").write_bytes(contents)
    itembank.reject(next(i.id for i in items() if i.provenance.source.endswith("earth.txt")))
    assert by_name(refresh())["body.md"].problem
    assert live() == {"body.md": 2, "earth.txt": 2}


def test_a_text_that_its_job_refuses_is_reported_each_time(course):
    write(
        course / "agua.md", ["El agua se evapora con el calor del sol y forma nubes en el cielo."]
    )
    add_source(course, 1)
    for _ in range(2):
        assert "English" in by_name(refresh())["agua.md"].problem
    assert live() == {"body.md": 1, "earth.txt": 1}


def test_a_dry_run_foretells_the_refresh_and_changes_nothing(any_bank, course):
    add_source(course, 2)
    refresh()
    write(course / "body.md", [s for s in BODY if s != sentence(by_source("body.md")[0])])
    before = items()
    foretold = preview()
    assert (items(), len(itembank.jobs())) == (before, 2)
    assert [(r.state, r.retired, r.asked) for r in foretold] == [
        (r.state, r.retired, r.added) for r in refresh()
    ]
    assert foretold[0].retired == 1


def by_source(name):
    return [item for item in items() if Path(item.provenance.source).name == name]


def test_an_interrupted_refresh_is_finished_by_the_next(course, monkeypatch):
    add_source(course, 2)

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(waiting, "wait", interrupt)
        refresh()
    assert [report.added for report in refresh()] == [2, 2]
    assert len(itembank.jobs()) == 2


def test_a_cancelled_top_up_is_reported_and_asked_for_again(course, monkeypatch):
    add_source(course / "body.md", 2)
    with monkeypatch.context() as patched:
        patched.setenv(standins.SECONDS, "0.2")
        [report] = refresh(lambda job: job.ended or itembank.cancel(job.id))
    assert "cancelled" in report.failure
    assert refresh()[0].live == 2


def test_refreshes_at_once_do_not_overstock(any_bank, course):
    add_source(course, 2)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: refresh(), range(3)))
    assert live() == {"body.md": 2, "earth.txt": 2}


def test_a_file_in_two_sources_gets_the_nearer_ones_stock(course):
    add_source(course, 1)
    refresh()
    add_source(course / "term 2", 3)
    refresh()
    assert live() == {"body.md": 1, "earth.txt": 3}
    assert [report.asked for report in refresh()] == [0, 0]


def test_adding_a_source_again_changes_its_stock(course, monkeypatch):
    add_source(course / "body.md", 1)
    refresh()
    monkeypatch.chdir(course)
    add_source(Path("body.md"), 3)
    assert refresh()[0].added == 2
    assert [(one.stock, one.files, one.live) for one in list_sources()] == [(3, 1, 3)]


def test_a_removed_source_leaves_its_items_and_a_deleted_one_does_not(any_bank, course):
    for collection in ("kept", "deleted"):
        add_source(course, 1, collection=collection)
    refresh()
    shutil.rmtree(course)
    with pytest.raises(BadRequest, match="--collection"):
        remove_source(str(course))
    assert delete_source(str(course), "deleted")[1] == 2
    remove_source(str(course))
    assert [item.collection for item in items()] == ["kept", "kept"]
    assert list_sources() == refresh() == []


def test_a_source_that_cannot_be_read_is_refused(course):
    (course / "empty.md").touch()
    for name in ("missing", "empty.md"):
        with pytest.raises(BadRequest, match=name):
            add_source(course / name, 2)
    assert list_sources() == []


def test_after_any_changes_every_pending_item_has_its_sentence_in_its_file(course):
    chance, paths = random.Random(7), [course / "body.md", course / "term 2" / "earth.txt"]
    add_source(course, 2)
    for _ in range(8):
        mixed = chance.sample(BODY + EARTH, 8)
        write(paths[0], mixed[:4])
        write(paths[1], mixed[4:])
        reports = refresh()
        for item in items("pending"):
            assert sentence(item) in Path(item.provenance.source).read_text()
        assert {name: report.live for name, report in by_name(reports).items()} == live()
        assert min(live().values()) >= 2
