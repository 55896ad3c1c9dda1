"""The base runs with its own helpers and references, and with what the tests need of today's run."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from pytest_redfirst.base import runs

from .repository import BAD, LINES, assert_holds, assert_quiet, assert_weakened, move_into, notices

WITH_HELPER = "\n    from house_limits import LIMITS" + LINES.replace("at_most=5", "**LIMITS")
EDITABLE = """
import sys
from importlib.machinery import PathFinder
class Finder:
    def find_spec(self, name, path=None, target=None):
        return PathFinder.find_spec(name, [{source!r}]) if name == "house_limits" else None
sys.meta_path.append(Finder())
"""


@pytest.mark.parametrize("installed", ["beside the tests", "pythonpath", "path entry", "finder", "wheel"])
def test_a_limit_loosened_in_a_helper_module_fails(repo, installed, tmp_path, monkeypatch):
    helper = "tests/house_limits.py" if installed == "beside the tests" else "src/house_limits/__init__.py"
    repo.write(helper, "LIMITS = dict(at_most=5)\n")
    repo.tests(WITH_HELPER)
    if installed == "pythonpath":
        repo.write("pytest.ini", "[pytest]\npythonpath = src\n")
    repo.branch()
    repo.loosen(helper)
    repo.write("build/page.txt", BAD)
    monkeypatch.setenv("PYTHONPATH", str(repo.root / "src" if installed == "path entry" else tmp_path))
    if installed == "finder":
        (tmp_path / "sitecustomize.py").write_text(EDITABLE.format(source=str(repo.root / "src")), "utf-8")
    if installed == "wheel":
        shutil.copytree(repo.root / "src/house_limits", tmp_path / "house_limits")
    assert_weakened(repo.enforce(apart=True), "8 (at most 5)")


def test_a_helper_package_that_is_an_installed_pytest_plugin_is_the_bases_too(repo, tmp_path, monkeypatch):
    repo.write("src/house_limits/__init__.py", "from .values import LIMITS\n")
    repo.write("src/house_limits/values.py", "LIMITS = dict(at_most=5)\n")
    repo.tests(WITH_HELPER)
    repo.branch()
    repo.loosen("src/house_limits/values.py")
    repo.write("build/page.txt", BAD)
    shutil.copytree(repo.root / "src/house_limits", tmp_path / "house_limits")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert_weakened(repo.enforce(plugins=["house_limits"]), "8 (at most 5)")


def test_a_helper_elsewhere_in_the_repository_is_the_bases_too(repo):
    repo.write("common/house_limits.py", "LIMITS = dict(at_most=5)\n")
    repo.write("pytest.ini", "[pytest]\npythonpath = ../common\n")
    repo.tests(WITH_HELPER)
    move_into(repo, "app")
    repo.branch()
    repo.loosen("common/house_limits.py")
    repo.write("app/build/page.txt", BAD)
    assert_weakened(repo.enforce("app", apart=True), "8 (at most 5)")


def same_size_as(reference):
    return f"""
    @red_first("too-long", candidate="build/page.txt")
    def test_size(artifact):
        assert len(artifact.read_text()) == len(open({reference!r}).read())
    """


@pytest.mark.skipif(sys.platform == "win32", reason="Links need a privilege on Windows.")
def test_a_link_to_the_reference_that_is_pointed_elsewhere_fails(repo):
    repo.tests(same_size_as("good.txt"))
    repo.write("one.txt", "xxx")
    repo.write("two.txt", BAD)
    (link := repo.root / "good.txt").symlink_to("one.txt")
    repo.branch()
    link.unlink()
    link.symlink_to("two.txt")
    repo.write("build/page.txt", BAD)
    assert_weakened(repo.enforce(), "test_size")


@pytest.mark.skipif(sys.platform == "win32", reason="Links need a privilege on Windows.")
def test_a_project_behind_a_link_keeps_each_candidate_with_its_own_gate(repo, tmp_path):
    """As one in /tmp is on macOS. Two tests take turns to write one file, each within its own limit."""
    test = """
    @pytest.fixture(autouse=True)
    def build(pytestconfig, request):
        (pytestconfig.rootpath / "build/page.txt").write_bytes(b"x" * int(request.node.name[-1]))
    @red_first("too-long", candidate="build/page.txt")
    def test_3(artifact):
        assert_within(len(artifact.read_text()), at_most=3)
    @red_first("too-long", candidate="build/page.txt")
    def test_8(artifact):
        assert_within(len(artifact.read_text()), at_most=8)
    """
    repo.tests(test)
    repo.branch()
    repo.write("conftest.py", "")
    (link := tmp_path / "link").symlink_to(repo.root)
    direct, linked = repo.enforce(), repo.enforce(f"--rootdir={link}", str(link / "tests"))
    assert_quiet(direct)
    assert_quiet(linked)


def test_a_base_that_reads_todays_reference_by_its_absolute_path_is_reported(repo):
    repo.tests(same_size_as(str(repo.write("good.txt", "xxx"))))
    repo.branch()
    repo.write("good.txt", BAD)
    repo.write("build/page.txt", BAD)
    assert_holds(run := repo.enforce(), compared=False)
    assert "good.txt" in notices(run, "not-compared")


def test_an_option_that_the_change_brings_is_kept_from_the_base(repo):
    repo.branch()
    repo.write("conftest.py", 'def pytest_addoption(parser):\n    parser.addoption("--site")\n')
    repo.loosen()
    repo.write("build/page.txt", BAD)
    assert_weakened(repo.enforce("--site=staging"), "8 (at most 5)")


def test_a_base_that_dies_matters_only_if_a_gate_changed(repo):
    repo.write("conftest.py", "import os\nos._exit(3)\n")
    repo.branch()
    (repo.root / "conftest.py").unlink()
    assert_quiet(repo.enforce())
    repo.loosen()
    assert_weakened(repo.enforce(), "cannot be compared", "exit code 3")


def test_a_base_that_hangs_is_ended_and_reported(repo, monkeypatch):
    monkeypatch.setattr(runs, "PATIENCE", 0.2)
    repo.write("conftest.py", "import time\ntime.sleep(600)\n")
    repo.branch()
    (repo.root / "conftest.py").unlink()
    repo.loosen()
    assert_weakened(repo.enforce(), "cannot be compared", "did not finish")


def test_options_of_the_project_reach_the_base_and_its_own_addopts_do_no_harm(repo):
    repo.write("conftest.py", 'def pytest_addoption(parser):\n    parser.addoption("--site")\n')
    repo.write("pytest.ini", "[pytest]\naddopts = -x --redfirst-base=main --junitxml=report.xml\n")
    needs_option = (
        '(artifact, pytestconfig):\n        if not pytestconfig.option.site: pytest.skip("no site")'
    )
    repo.tests(LINES.replace("(artifact):", needs_option))
    repo.branch()
    repo.loosen()
    repo.write("build/page.txt", BAD)
    assert_weakened(repo.enforce("--site=staging"), "8 (at most 5)")


def test_gates_outside_testpaths_are_compared_when_the_run_names_them(repo):
    repo.write("pytest.ini", "[pytest]\ntestpaths = unit\n")
    repo.write("unit/test_unit.py", "def test_unit(): pass\n")
    repo.branch()
    repo.loosen()
    repo.write("build/page.txt", BAD)
    assert_weakened(repo.enforce("tests"), "8 (at most 5)")


def test_it_works_under_xdist(repo):
    repo.tests("""
        def test_length(gate):
            gate("too-long", lambda path: assert_within(path.stat().st_size, at_most=5), b"x" * 3)
        """)
    repo.write("pytest.ini", "[pytest]\naddopts = -n 2\n")
    repo.branch()
    repo.loosen()
    repo.edit("tests/test_gate.py", "* 3", "* 8")
    assert_weakened(repo.enforce(plugins=["xdist"]), "8 (at most 5)")


def test_the_gates_run_once_if_nothing_that_they_depend_on_changed_and_at_most_three_times(repo, tmp_path):
    log = tmp_path / "runs.log"
    repo.write("conftest.py", f"with open({str(log)!r}, 'a') as log:\n    log.write('run ')\n")
    repo.tests("\n    import shop" + LINES)
    others = ["README.md", "docs/index.md", "tools/release.py", "tests/test_other.py", "pyproject.toml"]
    for name in (*others, "shop.py"):
        repo.write(name, "")
    repo.branch()
    repo.drop("too-long", "rejected", more="x" * 40)
    for names, runs_in_all in [(others, 1), (["shop.py"], 2), (["tests/test_gate.py"], 3)]:
        for name in names:
            repo.write(name, (repo.root / name).read_bytes() + b"# changed\n")
        log.write_bytes(b"")
        assert_quiet(repo.enforce())
        assert len(log.read_text().split()) == runs_in_all


@pytest.mark.skipif(os.name == "nt", reason="signals")
def test_a_run_that_is_killed_leaves_neither_the_bases_child_nor_its_copy(repo, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    os.mkfifo(alive := tmp_path / "alive")
    repo.write("conftest.py", f"import time\nheld = open({str(alive)!r}, 'w')\ntime.sleep(20)\n")
    repo.branch()
    (repo.root / "conftest.py").unlink()
    command = [
        sys.executable,
        "-m",
        "pytest",
        "--disable-plugin-autoload",
        "-predfirst",
        "--redfirst-base=main",
    ]
    with (
        subprocess.Popen(command, env={**os.environ, "TMPDIR": str(scratch)}) as run,
        alive.open("rb") as child,
    ):
        run.kill()
        assert child.read() == b"", "ends only when the child does"
    assert any(time.sleep(0.05) or not list(scratch.glob("*/base")) for _ in range(200))
