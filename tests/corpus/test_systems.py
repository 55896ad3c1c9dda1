"""What differs on Windows and macOS. Each test runs where the system can show it."""

import os
import sys
import threading

import pytest

from pytest_redfirst import disk
from pytest_redfirst.corpus.names import as_spelt
from pytest_redfirst.corpus.reading import Corpus
from pytest_redfirst.errors import CorpusError


def link_folder(link, target):
    """On Windows a junction, which needs no privilege."""
    link.parent.mkdir(parents=True, exist_ok=True)
    if sys.platform != "win32":
        return link.symlink_to(target)
    import _winapi

    return _winapi.CreateJunction(str(target), str(link))


@pytest.fixture
def outside(tmp_path):
    (folder := tmp_path / "outside").mkdir()
    (folder / "secret.txt").write_bytes(b"secret")
    return folder


def test_a_linked_folder_is_neither_recorded_nor_read_as_an_artifact(project, outside):
    link_folder(project.root / "site/shared", outside)
    assert "is a link" in project.redfirst("reject", "typo", "site", "--reason", "bad").output
    link_folder(project.corpus / "typo/rejected/site", outside)
    with pytest.raises(CorpusError, match="could change unseen"):
        Corpus(project.corpus, project.root).defect("typo")


@pytest.mark.parametrize("name", ["copy", "copy/link"])
def test_removing_goes_through_no_linked_folder(tmp_path, outside, name):
    link_folder(tmp_path / "copy/link", outside)
    (tmp_path / "copy/locked").touch(0o400)
    disk.remove(tmp_path / name)
    assert (os.path.lexists(tmp_path / name), (outside / "secret.txt").exists()) == (False, True)


def test_a_file_that_is_being_read_is_replaced_when_the_reader_lets_go(tmp_path):
    (note := tmp_path / "note").write_bytes(b"old")
    with note.open("rb") as reader:
        threading.Timer(0.1, reader.close).start()
        disk.write_whole(note, b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


def test_a_name_is_spelt_as_the_disk_has_it(project):
    project.write("shop/Café.py", "")
    assert as_spelt(project.root, "SHOP/cafe\u0301.py") == "shop/Café.py"
    assert as_spelt(project.root, "Shop/new/Gone.py") == "shop/new/Gone.py"


def test_code_typed_in_the_wrong_case_is_recorded_in_the_right_one(project):
    project.write("shop/price.py", "bug")
    if not (project.root / "SHOP").exists():
        pytest.skip("this file system tells cases apart")
    typed = project.root.with_name(project.root.name.upper()) / "Shop/Price.py"
    assert "Code: shop/price.py" in project.redfirst("reject", "d", "--code", typed, "--reason", "bad").output
