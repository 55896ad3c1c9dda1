"""Each style, plugin and option, with a sound gate, a blind one, a crash and a bad candidate."""

from textwrap import dedent

import pytest

from ..installed import require

PRELUDE = """
import unittest
KIND = {kind!r}
gated = red_first("typo", fixture="page", load=lambda path: path.read_text())

@pytest.fixture
def page(): return TODAY
TODAY = "teh start" if KIND == "bad" else "fine"

def is_fine(text):
    if KIND == "crash" and text != TODAY: raise OSError("crashed")
    return KIND == "blind" or "teh" not in text
"""
EXPECTED = {
    "bad": ("proven", "failed"),
    "blind": ("blind", "not-run"),
    "crash": ("broken", "not-run"),
    "sound": ("proven", "passed"),
}
PLAIN = "@gated\ndef test_it(page): assert is_fine(page)"
UNITTEST = """
    class Test(unittest.TestCase):
        @pytest.fixture(autouse=True)
        def take(self, page): self.page = page
        @gated
        def test_it(self):
            {}
"""
ASYNC = """
    @pytest.fixture(scope="module")
    def anyio_backend(): return "asyncio"
    @{0}(scope="module")
    async def page(): yield TODAY
    @{0}
    async def text(page): return page
    @gated
    @pytest.mark.{1}
    async def test_it(text): assert is_fine(text)
"""
STYLES = {
    "plain": (PLAIN, None),
    "class": ("class Test:\n    @gated\n    def test_it(self, page): assert is_fine(page)", None),
    "unittest": (UNITTEST.format("self.assertTrue(is_fine(self.page))"), None),
    "subTest": (UNITTEST.format("with self.subTest(): self.assertTrue(is_fine(self.page))"), None),
    "subtests": (
        "@gated\ndef test_it(page, subtests):\n    with subtests.test(): assert is_fine(page)",
        "subtests",
    ),
    "fail": ("@gated\ndef test_it(page): is_fine(page) or pytest.fail('typo')", None),
    "raises": ("@gated\ndef test_it(page):\n    with pytest.raises(KeyError): is_fine(page) and {}[0]", None),
    "asyncio": ("    import pytest_asyncio" + ASYNC.format("pytest_asyncio.fixture", "asyncio"), "asyncio"),
    "anyio": (ASYNC.format("pytest.fixture", "anyio"), "anyio"),
    "check": ("@gated\ndef test_it(page, check): check.is_true(is_fine(page))", "check"),
    "with check": ("@gated\ndef test_it(page, check):\n    with check: assert is_fine(page)", "check"),
    "check, then crash": (
        "@gated\ndef test_it(page, check): check.is_true(KIND == 'blind' or page == 'fine'); is_fine(page)",
        "check",
    ),
    "hypothesis": (
        """
        from hypothesis import given, strategies
        @pytest.fixture(scope="module")
        def page(): return TODAY
        class Test:
            @gated
            @given(strategies.integers())
            def test_it(self, page, number): assert is_fine(page)
        """,
        "hypothesispytest",
    ),
    "gate": ("def test_it(gate): gate('typo', lambda path: is_fine(path.read_text()), TODAY.encode())", None),
}
MODULES = {"anyio": "anyio", "hypothesispytest": "hypothesis", "xdist": "xdist", "pytest_cov": "pytest_cov"}


def needs(plugin):
    """The plugins to load for it."""
    if plugin is None or (plugin == "subtests" and pytest.version_tuple >= (9,)):
        return []
    require(MODULES.get(plugin, f"pytest_{plugin}"))
    return [plugin]


def write_all_kinds(project, source, name=""):
    project.drop("typo", "rejected", first="teh end", second="teh middle")
    for kind in EXPECTED:
        project.tests(PRELUDE.format(kind=kind) + dedent(source), f"test_{kind}{name}.py")


def assert_all_kinds(run, copies=1):
    assert run.verdicts == [verdict for verdict in EXPECTED.values() for _ in range(copies)]
    lines = [line for line in run.result.outlines if "::" in line and ("FAIL" in line or "ERROR" in line)]
    assert {kind for kind in EXPECTED if any(f"test_{kind}" in line for line in lines)} == set(EXPECTED) - {
        "sound"
    }


@pytest.mark.parametrize("style", STYLES)
def test_a_style(project, style):
    source, plugin = STYLES[style]
    write_all_kinds(project, source)
    if plugin == "asyncio":
        project.write("pytest.ini", "[pytest]\nasyncio_default_fixture_loop_scope = module")
    assert_all_kinds(project.pytest("-W", "error", plugins=needs(plugin)))


@pytest.mark.parametrize(
    ("plugin", "options"),
    [
        ("xdist", "-n2 --dist=load"),
        ("xdist", "-n2 --dist=loadscope"),
        ("xdist", "-n2 --dist=worksteal"),
        ("randomly", "--randomly-seed=3"),
        ("rerunfailures", "--reruns=2"),
        ("timeout", "--timeout=60"),
        ("pytest_cov", "--cov=tests"),
        (None, "--import-mode=importlib"),
        (None, "-p no:cacheprovider"),
        (None, "-k test_it"),
        (None, "--junitxml=junit.xml"),
        (None, "--setup-show -s -vv"),
    ],
)
def test_an_option_changes_nothing_in_the_report(project, plugin, options):
    write_all_kinds(project, PLAIN)
    write_all_kinds(project, STYLES["gate"][0], "_call")
    project.drop("typo", "accepted", good="good")
    run = project.pytest(*options.split(), plugins=needs(plugin))
    assert_all_kinds(run, copies=2)
    assert (run.outcomes["passed"], run.outcomes["failed"]) == (2, 6)
    if "-vv" not in options:
        assert run.report == project.pytest().report


def test_a_worker_with_a_folder_of_its_own_gives_the_same_report(project, tmp_path):
    import shutil

    write_all_kinds(project, STYLES["gate"][0])
    shutil.copytree(project.root, tmp_path / "worker")
    run = project.pytest("-d", f"--tx=popen//chdir={tmp_path / 'worker'}", plugins=needs("xdist"))
    assert_all_kinds(run)
    assert not (tmp_path / "worker/.redfirst").exists()
    assert (project.root / run.gates[-1]["cases"][0]["path"]).read_text() == "fine"
    assert run.report == project.pytest().report


@pytest.mark.parametrize("style", ["plain", "gate"])
def test_each_artifact_has_its_own_time_budget_and_a_hang_is_not_red(project, style):
    project.drop("typo", "rejected", **{f"slow{number}": f"teh {number}" for number in range(5)})
    slow = (
        "import time\ndef is_fine(text): time.sleep(60 if text == 'hang' else 0.45); return text == 'fine'\n"
    )
    project.tests(PRELUDE.format(kind="sound") + slow + STYLES[style][0])
    if not hasattr(__import__("signal"), "SIGALRM"):
        pytest.skip("without signals, pytest-timeout ends the process")
    project.drop("typo", "rejected", hang="hang")
    [gate] = project.pytest("--timeout=2", plugins=needs("timeout")).gates
    assert gate["proof"] == "broken"
    assert [artifact["cause"] for artifact in gate["artifacts"]] == ["timeout"] + [""] * 5


def test_a_rerun_rescues_a_flaky_candidate_and_never_a_proof(project):
    project.drop("typo", "rejected", first="teh")
    project.tests("""
        tries = {"candidate": 0, "proof": 0}
        def second_time(name):
            tries[name] += 1
            return tries[name] > 1
        def test_candidate(gate):
            gate("typo", lambda path: path.read_text() == "ok" and second_time("candidate"), b"ok")
        def test_proof(gate):
            gate("typo", lambda path: path.read_text() == "ok" or not second_time("proof"), b"ok")
    """)
    run = project.pytest("--reruns=2", plugins=needs("rerunfailures"))
    assert (run.outcomes["passed"], run.outcomes["failed"]) == (1, 1)
    assert "FAILED tests/test_gate.py::test_proof" in run.output


def test_an_assertion_in_set_up_is_not_red(project):
    project.drop("typo", "rejected", first="teh")
    source = UNITTEST.format("pass\n        def setUp(self): assert is_fine(self.page)")
    project.tests(PRELUDE.format(kind="sound") + dedent(source))
    assert project.pytest().verdicts == [("broken", "not-run")]


@pytest.mark.parametrize("option", ["--collect-only", "--setup-only", "--setup-plan"])
def test_options_that_run_no_test_prove_nothing(project, option):
    write_all_kinds(project, PLAIN)
    write_all_kinds(project, STYLES["gate"][0], "_call")
    run = project.pytest(option)
    assert (run.code, run.gates) == (0, [])
    assert project.pytest(option, "--redfirst-strict").code == 1


def test_exit_first_stops_at_a_real_failure_and_not_at_an_expected_red(project):
    write_all_kinds(project, PLAIN)
    run = project.pytest("-x", "tests/test_sound.py", "tests/test_blind.py", "tests/test_bad.py")
    assert (run.code, run.outcomes) == (1, {"passed": 1, "failed": 1})


def test_pdb_stops_at_a_bad_candidate_and_not_at_an_expected_red(project):
    write_all_kinds(project, PLAIN)
    assert "entering PDB" not in project.pytest("--pdb", "tests/test_sound.py", apart=True).output
    assert project.pytest("--pdb", "tests/test_bad.py", apart=True).output.count("entering PDB") == 1


def test_junit_has_one_case_for_each_test_with_its_proof(project):
    from xml.etree import ElementTree

    write_all_kinds(project, PLAIN)
    project.pytest("--junitxml=junit.xml")
    cases = list(ElementTree.parse(project.root / "junit.xml").iter("testcase"))
    proofs = [case.find(".//property[@name='redfirst_proof']").get("value") for case in cases]
    assert proofs == [proof for proof, _ in EXPECTED.values()]
    assert [case.find("failure") is not None for case in cases] == [True, True, True, False]


@pytest.mark.parametrize("style", ["plain", "gate"])
def test_an_interrupt_ends_the_run_with_no_pass_and_no_copy_left(project, style, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    project.drop("typo", "rejected", first="teh")
    interrupt = "def is_fine(text): raise KeyboardInterrupt\n"
    project.tests(PRELUDE.format(kind="sound") + interrupt + STYLES[style][0])
    run = project.pytest(apart=True)
    assert (run.code, run.report["ok"], run.gates) == (2, False, [])
    assert not list(tmp_path.glob("redfirst-*"))


def test_a_run_with_no_gate_loads_nothing_of_ours_but_the_entry_point(project):
    project.write(
        "tests/test_plain.py",
        """
        import sys
        def test_it():
            ours = {name.partition(".")[2] for name in sys.modules if name.startswith("pytest_redfirst")}
            assert ours == {"", "plugin", "hookspecs", "corpus", "runner"}
            assert not {"yaml", "numpy", "PIL", "fontTools", "click", "jinja2"} & set(sys.modules)
        """,
    )
    result = project.pytester.runpytest_subprocess("--disable-plugin-autoload", "-p", "redfirst")
    result.assert_outcomes(passed=1)
    result.stdout.no_fnmatch_line("redfirst:*")
