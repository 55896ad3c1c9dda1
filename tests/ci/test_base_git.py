"""Finding the base in the repositories that people really have."""

import hashlib
import shutil

import pytest

from pytest_redfirst import git
from pytest_redfirst.errors import RedfirstError
from pytest_redfirst.revision import merge_base

from .repository import BAD, assert_holds, assert_weakened, move_into, notices, record_of


def check(root, ref):
    merge_base(root, ref, "--redfirst-base")


def test_a_base_that_has_moved_on_is_not_held_against_the_change(repo):
    repo.branch()
    repo.git("switch", "--quiet", "main")
    repo.drop("too-long", "rejected", later="x" * 30)
    repo.edit("tests/test_gate.py", "at_most=5", "at_most=1")
    repo.commit()
    repo.git("switch", "--quiet", "change")
    repo.write("notes.txt", "changed")
    assert_holds(repo.enforce())


def test_a_base_with_no_corpus_passes_and_says_so(repo):
    repo.git("commit", "--quiet", "--allow-empty", "--message", "start")
    repo.git("switch", "--quiet", "--create", "change")
    assert_holds(run := repo.enforce(), compared=False)
    assert "no corpus" in notices(run, "not-compared")


def test_changes_that_are_not_committed_count_and_are_left_as_they_are(repo):
    repo.branch()
    repo.loosen()
    repo.write("build/page.txt", BAD)
    status = repo.git("status", "--porcelain")
    assert_weakened(repo.project.pytest("--redfirst-base=main"), "build/page.txt")
    assert repo.git("status", "--porcelain") == status


@pytest.mark.parametrize("moved", ["before the base", "in the change"])
def test_a_project_in_a_subfolder_is_compared(repo, moved):
    if moved == "in the change":
        repo.branch()
    move_into(repo, "apps/my shöp")
    if moved == "before the base":
        repo.branch()
    repo.write("notes.txt", "changed")
    assert_holds(repo.enforce("apps/my shöp"))
    repo.loosen("apps/my shöp/tests/test_gate.py")
    repo.write("apps/my shöp/build/page.txt", BAD)
    assert_weakened(repo.enforce("apps/my shöp"), "8 (at most 5)")


def test_a_corpus_outside_the_project_is_compared(repo):
    repo.drop("too-long", "rejected", second="x" * 30)
    repo.corpus.rename(repo.root / "evidence")
    repo.write("pytest.ini", "[pytest]\nredfirst_corpus = ../evidence\n")
    move_into(repo, "app")
    repo.branch()
    (repo.root / "evidence/too-long/rejected/second.txt").unlink()
    repo.loosen("app/tests/test_gate.py")
    repo.write("app/build/page.txt", BAD)
    assert_weakened(run := repo.enforce("app"), "second.txt was deleted")
    assert_weakened(run, "8 (at most 5)")


@pytest.mark.parametrize("fetched", [[], ["--no-single-branch"]], ids=["one branch", "all branches"])
def test_a_shallow_clone_gets_the_command_that_mends_it(repo, tmp_path, fetched):
    repo.branch().commit()
    clone = tmp_path / "clone"
    repo.git("clone", "--quiet", "--depth=1", *fetched, repo.root.as_uri(), str(clone))
    with pytest.raises(RedfirstError, match=r"(?s)shallow.*fetch-depth: 0") as refusal:
        check(clone, "origin/main")
    [mend] = [line.split() for line in str(refusal.value).splitlines() if line.startswith("  git")]
    git.run(clone, *mend[1:])
    check(clone, "origin/main")


def test_a_branch_that_only_the_remote_has_is_offered_by_its_name(repo, tmp_path):
    repo.branch()
    repo.git("clone", "--quiet", str(repo.root), str(tmp_path / "clone"))
    with pytest.raises(RedfirstError, match="--redfirst-base=origin/main"):
        check(tmp_path / "clone", "main")
    with pytest.raises(RedfirstError, match="only for pull requests"):
        check(tmp_path / "clone", "origin/")


@pytest.mark.parametrize(("ref", "words"), [("mian", "Its branches: change, main"), ("", "is empty")])
def test_an_unknown_ref_stops_the_run_before_any_test(repo, ref, words):
    run = repo.branch().project.pytest(f"--redfirst-base={ref}")
    assert run.code == pytest.ExitCode.USAGE_ERROR
    assert words in run.text


def test_a_folder_outside_git_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    with pytest.raises(RedfirstError, match="needs a Git repository"):
        check(tmp_path, "main")


def test_it_works_inside_a_git_hook(repo, monkeypatch):
    repo.branch()
    repo.loosen()
    repo.write("build/page.txt", BAD)
    monkeypatch.setenv("GIT_DIR", ".git")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    assert_weakened(repo.enforce(), "build/page.txt")


@pytest.fixture
def in_lfs(repo):
    """A base that holds pointers, in a clone that cannot download, with the real files checked out."""
    repo.tests(
        """
        @red_first("too-long", candidate="build/page.txt")
        def test_size(artifact, pytestconfig):
            assert len(artifact.read_text()) == len((pytestconfig.rootpath / "tests/good.txt").read_text())
        """
    )
    record_of(repo.rejected).unlink()
    real = {path: path.read_bytes() for path in (repo.rejected, repo.write("tests/good.txt", "xxx"))}
    for path, data in real.items():
        oid = hashlib.sha256(data).hexdigest()
        repo.write(path, f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(data)}\n")
    repo.branch()
    for path, data in real.items():
        path.write_bytes(data)
    return repo


def test_pointers_at_the_base_stand_for_the_files_that_are_checked_out(in_lfs):
    assert_holds(in_lfs.enforce())
    in_lfs.rejected.write_bytes(b"x" * 21)
    assert_weakened(in_lfs.enforce(), in_lfs.rejected.name, "edited")


def test_an_overwritten_reference_is_taken_from_the_lfs_store_or_else_reported(in_lfs):
    in_lfs.write("tests/good.txt", BAD)
    in_lfs.write("build/page.txt", BAD)
    oid = hashlib.sha256(b"xxx").hexdigest()
    in_lfs.write(f".git/lfs/objects/{oid[:2]}/{oid[2:4]}/{oid}", "xxx")
    assert_weakened(in_lfs.enforce(), "test_size")
    shutil.rmtree(in_lfs.root / ".git/lfs")
    assert_holds(run := in_lfs.enforce(), compared=False)
    assert "git lfs fetch" in notices(run, "not-compared")
