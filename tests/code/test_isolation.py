"""A child leaves no trace: not in the project, not in the parent's reports, not in the next child."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import PurePosixPath

import pytest

from pytest_redfirst.sandbox import contents as copied
from pytest_redfirst.sandbox import installs, redirect
from pytest_redfirst.sandbox.workspace import Workspace

from .shop import BUGGY, PATCH, commit, flat, gate, needs_links, record, reject, run, write_gates


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
        if "__pycache__" not in path.parts
    }


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (folder := tmp_path / "scratch").mkdir()
    for name in ("TMPDIR", "TEMP", "TMP"):
        monkeypatch.setenv(name, str(folder))
    return folder


def test_what_old_code_writes_reaches_neither_the_project_nor_the_next_artifact(project, scratch):
    flat(project, "redfirst_code_jobs = 1\naddopts = -p no:cacheprovider")
    vandal = "import os\nassert not os.path.exists('litter')\nos.mkdir('litter')\nos.remove('notes.txt')\n"
    for number in (1, 2):
        record(project, f"{vandal}{BUGGY}# {number}\n")
    project.write("notes.txt", "mine")
    commit(project)
    before = contents(project.root)
    assert run(project).verdicts == [("proven", "passed")]
    after = contents(project.root)
    assert {name: after.get(name) for name in before} == before and "litter" not in after
    assert not list(scratch.iterdir())


def test_old_code_may_not_write_to_the_project_by_its_absolute_path(project):
    flat(project)
    notes = project.write("notes.txt", "mine")
    record(project, f"open({str(notes)!r}, 'w').close()\n{BUGGY}")
    result = run(project)
    assert result.verdicts == [("broken", "not-run")] and "may not write to the working tree" in result.text
    assert notes.read_bytes() == b"mine"


def test_a_child_gets_the_parents_options_but_none_of_its_outputs(project, tmp_path):
    junit, log = tmp_path / "junit.xml", tmp_path / "log"
    flat(project, f"addopts = '--junitxml={junit}' --lf -x --redfirst-strict\nlog_file = {log}")
    project.write(
        "conftest.py", "def pytest_addoption(parser):\n    parser.addoption('--percent', type=int)\n"
    )
    body = "assert gc.isenabled()\nlogging.error(total(200, 10))\n"
    body += "assert total(200, pytestconfig.option.percent) == 180"
    write_gates(
        project,
        "\ndef test_before(tmp_path):\n    kept.append(tmp_path)\n",
        gate(body=body, arguments="pytestconfig"),
        f"\ndef test_after():\n    assert kept[0].exists() and not os.path.exists({str(junit)!r})\n",
        imports="import gc, logging, os\nfrom shop.price import total\nkept = []",
    )
    result = run(project, "--percent", "10")
    assert result.code == 0 and result.outcomes["passed"] == 3
    assert log.read_bytes().split()[-1:] == [b"180.0"] and b"190" not in log.read_bytes()
    assert not (project.root / ".pytest_cache/v/cache/lastfailed").exists()


def test_a_debug_run_shows_the_traceback_from_the_recorded_code(project):
    flat(project)
    name = next(path.name for path in (project.corpus / "discount/rejected").iterdir() if path.is_dir())
    result = run(project, f"--redfirst-debug={name}")
    assert result.code == 1 and "> assert total(200, 10) == 180 E assert 190 == 180" in result.text


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_leaves_no_child_and_no_scratch_folder(project, scratch, tmp_path, name):
    flat(project)
    os.mkfifo(alive := tmp_path / "alive")
    record(project, f"import time\nheld = open({str(alive)!r}, 'w')\ntime.sleep(600)\n")
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "-p", "redfirst"]
    # A shell ignores SIGINT for what it starts in the background, and that would be inherited.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, cwd=project.root) as parent, alive.open("rb") as child:
        signal.signal(signal.SIGINT, usual)
        parent.send_signal(getattr(signal, name))
        assert child.read() == b"", "ends only when the child does"
    for _ in range(600):
        if not list(scratch.iterdir()):
            break
        time.sleep(0.05)
    assert not list(scratch.iterdir())


@pytest.fixture
def copy_of(project, scratch):
    def make():
        workspace = Workspace(copied.Contents(project.root, scratch, [], []), scratch / "0")
        workspace.reset()
        return workspace

    return make


def test_a_workspace_is_put_back_without_being_copied_again(project, copy_of):
    for name in ("same.py", "changed.py", "gone/file.py", "edited.txt", "file"):
        project.write(name, "today")
    workspace = copy_of()
    made = (workspace.root / "same.py").stat().st_ctime_ns
    workspace.lay(
        {"changed.py": b"older", "gone/file.py": None, "new/a.py": b"", "file": None, "file/b": b""}
    )
    assert not (workspace.root / "gone").exists()
    (workspace.root / "edited.txt").write_bytes(b"other")
    (workspace.root / "new").chmod(0o500)
    workspace.reset()
    assert contents(workspace.root) == contents(project.root)
    assert (workspace.root / "same.py").stat().st_ctime_ns == made


def test_bytecode_of_one_artifact_never_serves_the_next(project, copy_of):
    project.write("rule.py", "print(0)")
    workspace, printed = copy_of(), []
    for changes in ({}, {"rule.py": b"print(1)"}, {"rule.py": b"print(2)"}, {}):
        workspace.reset()
        workspace.lay(changes)
        script = (
            "import rule, py_compile as c; c.compile('rule.py', invalidation_mode=c.PycInvalidationMode(3))"
        )
        printed += subprocess.check_output([sys.executable, "-c", script], cwd=workspace.root).split()
    assert printed == [b"0", b"1", b"2", b"0"]


@needs_links
def test_environments_and_bulk_data_are_linked_and_no_artifact_writes_through_a_link(
    project, copy_of, monkeypatch
):
    monkeypatch.setattr(copied, "BULK_FILES", 3)
    project.write("env/pyvenv.cfg", "")
    for number in range(4):
        project.write(f"data/{number}.csv", "today")
        project.write(f"source/m{number}.py", "today")
    (project.root / "alias").symlink_to(project.root / "source")
    before, workspace = contents(project.root), copy_of()
    assert {path.name for path in workspace.root.iterdir() if path.is_symlink()} == {"env", "data", "alias"}
    workspace.lay({"data/0.csv": b"old", "data/1.csv": None, "env/pyvenv.cfg": None, "source/m0.py": b"old"})
    seen = [(workspace.root / name).read_bytes() for name in ("data/0.csv", "data/2.csv", "alias/m0.py")]
    assert seen == [b"old", b"today", b"old"]
    workspace.reset()
    assert contents(project.root) == before and (workspace.root / "data").is_symlink()


def test_a_debug_run_gives_the_debugger_the_terminal(project):
    flat(project)
    name = next(path.name for path in (project.corpus / "discount/rejected").iterdir() if path.is_dir())
    options = ["--disable-plugin-autoload", "-p", "redfirst", "--pdb", f"--redfirst-debug={name}"]
    result = project.pytester.run(sys.executable, "-m", "pytest", *options, stdin=b"p total(50, 3)\nc\n")
    assert "(Pdb) 47" in result.stdout.str()


def test_an_isolated_python_is_noticed_in_a_command_line_as_windows_gives_it(tmp_path):
    watch = redirect.Auditor(
        redirect.Places([]), {"changed": [], "commands": [], "notes": tmp_path / "notes"}
    )
    watch("subprocess.Popen", (None, '"C:/Program Files/Python/python.exe" -I rule.py', None, None))
    assert (tmp_path / "notes").read_bytes().startswith(b"('isolated'")


def test_a_copy_made_by_windows_itself_may_not_reach_the_project(tmp_path):
    root, copy = str(tmp_path / "project"), str(tmp_path / "copy")
    watch = redirect.Auditor(
        redirect.Places([(root, copy)]),
        {"changed": [], "root": root, "top": root, "copy": copy, "notes": tmp_path / "notes"},
    )
    watch("_winapi.CopyFile2", (f"{root}/a", f"{copy}/b", 0))
    with pytest.raises(PermissionError):
        watch("_winapi.CopyFile2", (f"{copy}/a", f"{root}/b", 0))


@needs_links
def test_where_no_link_may_be_made_what_a_link_leads_to_is_copied_once(project, copy_of, monkeypatch):
    monkeypatch.setattr(copied, "_can_link", lambda scratch: False)
    project.write("one/rule.py", "today")
    project.write("two/other.py", "today")
    for link, target in (("one/next", "two"), ("two/next", "one"), ("one/up", ".")):
        (project.root / link).symlink_to(project.root / target)
    copy = copy_of().root
    assert not any(path.is_symlink() for path in copy.rglob("*"))
    assert (copy / "one/next/other.py").read_bytes() == b"today"
    assert [path.name for path in (copy / "one/next").iterdir()] == ["other.py"]


def test_where_no_link_may_be_made_a_projects_small_siblings_are_copied(project, copy_of, monkeypatch):
    monkeypatch.setattr(copied, "_can_link", lambda scratch: False)
    monkeypatch.setattr(copied, "BULK_FILES", 3)
    for name in (
        ".git/keep",
        "VERSION",
        "rates/percent.txt",
        "shop/a.py",
        *(f"big/{n}.py" for n in range(4)),
    ):
        project.write(name, "today")
    project.root /= "shop"
    top = copy_of().top
    assert [(top / name).exists() for name in ("VERSION", "rates/percent.txt", "big")] == [True, True, False]


FULL_DISK = """
    import errno, os, {module}

    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    if "REDFIRST_COPY" not in os.environ:
        {module}.{function} = {stand_in}
"""


@pytest.mark.parametrize(
    ("module", "function", "stand_in"),
    [
        ("tempfile", "mkdtemp", "full"),
        ("shutil", "copy2", "full"),
        ("shutil", "disk_usage", "lambda _: type('Usage', (), {'free': 0})"),
    ],
    ids=["at the start", "while copying", "while the child ran"],
)
def test_a_full_temporary_folder_is_said_plainly_and_blames_no_artifact(project, module, function, stand_in):
    flat(project)
    reject(project, "--patch", project.write("bug.patch", PATCH), "--deliberate")
    project.write("conftest.py", FULL_DISK.format(module=module, function=function, stand_in=stand_in))
    result = run(project)
    assert result.verdicts == [("broken", "not-run")] and "is full. Make room there" in result.text
    assert "Traceback" not in result.text and "--replaces" not in result.text


def test_a_command_runs_a_gate_on_code_in_children_of_its_own_child(project):
    flat(project)
    report = json.loads(project.redfirst("status", "--json").output)
    assert [(gate["proof"], gate["candidate"]) for gate in report["gates"]] == [("proven", "passed")]


def test_children_are_not_nested_without_end(project, monkeypatch):
    flat(project)
    monkeypatch.setenv("REDFIRST_DEPTH", "3")
    [only] = json.loads(project.redfirst("status", "--json").output)["gates"]
    assert only["proof"] == "broken" and "4 child runs deep" in only["message"]


def test_another_projects_tests_package_is_not_taken_for_an_installed_copy(
    project, scratch, tmp_path, monkeypatch
):
    for package in ("tests", "shop"):
        project.write(f"{package}/__init__.py", "")
        (tmp_path / "other" / package).mkdir(parents=True)
        (tmp_path / "other" / package / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path / "other")
    units = map(PurePosixPath, ("tests", "shop"))
    found = installs.installed_copies(copied.Contents(project.root, scratch, [], []), units)
    assert {str(unit) for unit in found.values()} == {"shop"}
