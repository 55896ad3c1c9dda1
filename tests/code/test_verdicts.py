import pytest

from ..installed import require
from .shop import BUGGY, FIXED, PATCH, commit, flat, gate, record, reject, run, write_gates

PROVEN, BLIND, BROKEN = ("proven", "passed"), ("blind", "not-run"), ("broken", "not-run")
COUNT_STARTS = """
    import os
    with open(os.environ["STARTS"], "a", encoding="utf-8") as starts:
        starts.write("x")
"""


@pytest.fixture
def starts(project, tmp_path, monkeypatch):
    """A file that grows by a character with each pytest that loads the project."""
    monkeypatch.setenv("STARTS", str(tmp_path / "starts"))
    project.write("conftest.py", COUNT_STARTS)
    return tmp_path / "starts"


def test_gates_get_their_own_verdicts_from_one_child_an_artifact(project, starts):
    flat(project)
    record(project, BUGGY + "# again\n", "--deliberate")
    write_gates(
        project,
        gate(),
        gate("test_weak", "assert total(100, 10) == 90"),
        gate("test_crash", "1 / (total(200, 10) - 190)"),
        gate("test_expected_crash", "1 / (total(200, 10) - 190)", '"discount", raises=ZeroDivisionError'),
        gate("test_other_reason", marker='"discount", match="rounding"'),
        gate("test_skip", "if total(200, 10) != 180:\n    pytest.skip()"),
    )
    result = run(project)
    assert result.verdicts == [PROVEN, BLIND, BROKEN, PROVEN, BROKEN, BROKEN]
    assert "190 == 180" in result.gates[0]["artifacts"][0]["message"]
    assert len(starts.read_bytes()) == 4, "the parent, the control and two artifacts"


def test_before_the_fix_the_gate_is_proven_and_the_candidate_fails(project):
    flat(project)
    project.write("shop/price.py", BUGGY)
    assert run(project).verdicts == [("proven", "failed")]


def test_a_red_that_only_the_copy_causes_proves_nothing(project):
    flat(project)
    write_gates(project, gate(body=f"assert os.getcwd() == {str(project.root)!r}"), imports="import os")
    result = run(project)
    assert result.verdicts == [BROKEN]
    assert "fails on a copy of today's code" in result.text


def test_accepted_code_can_show_a_gate_to_be_too_strict(project):
    flat(project)
    project.write("shop/price.py", FIXED.replace("/ 100", "// 100"))
    assert project.redfirst("accept", "discount", "--code", "shop/price.py").exit_code == 0
    project.write("shop/price.py", FIXED)
    write_gates(project, gate(), gate("test_cents", "assert total(5, 10) == 4.5"))
    assert run(project).verdicts == [PROVEN, ("too-strict", "not-run")]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_longer_a_dependency\n", "no_longer_a_dependency"),
        ("def total(:\n", "SyntaxError"),
        ("assert False, 'at import'\n", "at import"),
        ("def other(): ...\n", "cannot import name 'total'"),
        ("import os\ndef total(*_): os._exit(3)\n", "exit code 3"),
    ],
    ids=["import", "syntax", "assertion", "renamed", "death"],
)
def test_code_that_no_longer_runs_is_broken_with_the_command_that_records_it_afresh(project, source, cause):
    flat(project)
    record(project, source, "--deliberate")
    result = run(project)
    [stale] = [each for each in result.gates[0]["artifacts"] if each["outcome"] != "red"]
    assert result.verdicts == [BROKEN] and stale["cause"] == "stale" and cause in stale["message"]
    assert f"redfirst reject discount --patch FILE --replaces {stale['name']}" in result.text


def test_an_import_error_inside_the_test_is_stale_too(project):
    flat(project)
    record(project, "def other(): ...\n", "--deliberate")
    write_gates(project, gate(body="from shop.price import total\nassert total(200, 10) == 180"), imports="")
    result = run(project)
    assert result.verdicts == [BROKEN] and "--replaces" in result.text


def test_a_file_that_cannot_be_collected_takes_no_other_gate_with_it(project):
    flat(project)
    project.write("shop/price.py", FIXED + "RATE = 1\n")
    write_gates(project, imports="from shop.price import total, RATE", name="test_a.py")
    assert run(project).verdicts == [BROKEN, PROVEN]


def test_a_hang_is_broken_and_the_gates_after_it_still_run(project):
    flat(project, "redfirst_code_timeout = 3")
    write_gates(project, gate("test_hang", "while total(200, 10) != 180:\n    pass"), gate())
    result = run(project)
    assert result.verdicts == [BROKEN, PROVEN]
    assert "did not finish within 3 seconds" in result.text and "--replaces" in result.text


def test_a_stale_patch_is_broken_until_it_is_replaced(project):
    flat(project)
    project.write("flat.patch", PATCH)
    reject(project, "--patch", "flat.patch", "--deliberate")
    project.write("shop/price.py", FIXED.replace("price, percent", "price, percent=0"))
    result = run(project)
    [name] = [each["name"] for each in result.gates[0]["artifacts"] if each["cause"] == "stale"]
    assert result.verdicts == [BROKEN] and "no longer applies" in result.text
    assert f"redfirst reject discount --patch FILE --replaces {name}" in result.text
    project.write("flat.patch", PATCH.replace("price, percent", "price, percent=0"))
    reject(project, "--patch", "flat.patch", "--replaces", name)
    assert run(project).verdicts == [PROVEN]


@pytest.mark.parametrize("comparison", ["old(200, 10) == 180", "old(200, 10) == total(200, 10)"])
def test_todays_code_leaking_in_is_broken_be_the_result_green_or_red(project, comparison):
    flat(project)
    leak = f"old = __import__('runpy').run_path({str(project.root / 'shop/price.py')!r})['total']"
    write_gates(project, gate("test_leak", f"{leak}\nassert {comparison}"), gate())
    result = run(project)
    assert result.verdicts == [BROKEN, PROVEN]
    assert "Today's code leaked in" in result.text


def test_files_that_came_and_went_are_as_they_were(project):
    project.write("pytest.ini", "[pytest]\npythonpath = .\n")
    project.write("shop/__init__.py", "from old_rates import total\n")
    project.write("old_rates.py", BUGGY)
    commit(project)
    (project.root / "old_rates.py").unlink()
    project.write("shop/__init__.py", "from .price import total\n")
    project.write("shop/price/__init__.py", FIXED)
    reject(project, "--revision", "HEAD")
    write_gates(
        project,
        gate(),
        gate("test_module", "assert importlib.util.find_spec('shop.price')"),
        imports="import importlib.util\nfrom shop import total",
    )
    assert run(project).verdicts == [PROVEN, PROVEN]


def test_an_artifact_may_not_bring_its_own_gate(project):
    project.write("pytest.ini", "[pytest]\n")
    source = "from pytest_redfirst import red_first\n" + gate(body="assert {}")
    project.write("check.py", source.format(False))
    reject(project, "--code", "check.py")
    project.write("check.py", source.format(True))
    result = run(project, "check.py")
    assert result.verdicts == [BROKEN] and "holds the gate itself" in result.text


@pytest.mark.parametrize("selection", [["-k", "100"], ["tests/test_gate.py::test_discount[100]"]])
def test_a_deselected_case_lends_its_red(project, selection):
    flat(project)
    cases = "\n@pytest.mark.parametrize('price', [100, 200])"
    write_gates(project, cases + gate(body="assert total(price, 10) == price * 0.9", arguments="price"))
    result = run(project, *selection)
    assert result.verdicts == [PROVEN] and result.outcomes["passed"] == 1


def test_no_child_starts_for_a_gate_that_is_not_selected(project, starts):
    flat(project)
    write_gates(project, gate(), "\ndef test_plain(): ...\n")
    assert run(project, "-k", "plain").code == 0
    assert len(starts.read_bytes()) == 1


def test_xdist_gives_the_same_verdicts(project):
    flat(project)
    write_gates(project, gate(), gate("test_weak", "assert total(100, 10) == 90"), gate("test_third"))
    assert sorted(run(project, "-n2", plugins=["xdist.plugin"]).verdicts) == [BLIND, PROVEN, PROVEN]


def test_hidden_code_is_counted_and_never_shown(project, tmp_path):
    flat(project)
    project.corpus.rename(tmp_path / "hidden")
    record(project, BUGGY + "# shown\n")
    [name] = [path.name for path in (tmp_path / "hidden/discount/rejected").iterdir() if path.is_dir()]
    result = run(project, f"--redfirst-hidden={tmp_path / 'hidden'}")
    assert result.verdicts == [PROVEN] and result.gates[0]["hidden"]["caught"] == 1
    assert name not in result.output + str(result.report)


def test_a_built_copy_of_todays_code_is_a_leak_and_not_blindness(project):
    flat(project)
    project.write("pytest.ini", "[pytest]\npythonpath = build\n")
    project.write("build/shop/__init__.py", "")
    project.write("build/shop/price.py", FIXED)
    (project.root / "shop/__init__.py").unlink()
    result = run(project)
    assert result.verdicts == [BROKEN] and "a copy of today's file" in result.text


def test_a_gate_that_never_reaches_the_recorded_code_is_told_so(project):
    flat(project)
    write_gates(project, gate(body="assert 1"), imports="")
    result = run(project)
    assert result.verdicts == [BLIND] and "no file of this artifact was imported" in result.text


def test_a_red_for_want_of_another_defects_test_proves_nothing(project):
    flat(project)
    project.write("shop/price.py", BUGGY)
    assert project.redfirst("reject", "other", "--code", "shop/price.py", "--reason", "wrong").exit_code == 0
    project.write("shop/price.py", FIXED)
    write_gates(
        project,
        gate("test_first", "done.append(1)\nassert total(200, 10) == 180", '"other"'),
        gate("test_second", "assert done"),
        imports="from shop.price import total\ndone = []",
    )
    assert run(project).verdicts == [PROVEN, BROKEN]


def test_a_baseline_that_syrupy_wrote_for_the_candidate_is_in_the_copy(project):
    require("syrupy")
    flat(project)
    body = "assert total(200, 10) == snapshot"
    write_gates(project, *(gate(f"test_{name}", body, arguments="snapshot") for name in "ab"))
    assert run(project, "--snapshot-update", plugins=["syrupy"]).verdicts == [PROVEN, PROVEN]


def test_a_setting_that_is_no_number_is_a_usage_error(project):
    flat(project, "redfirst_code_timeout = soon")
    result = run(project)
    assert result.code == 4 and "redfirst_code_timeout must be a positive number" in result.text
