"""A red on old code counts only if the fix turns that same case green."""

import shlex

import pytest
from PIL import Image

from .shop import BUGGY, FIXED, PATCH, commit, flat, gate, reject, run, write_gates

PROVEN, BLIND, BROKEN = ("proven", "passed"), ("blind", "not-run"), ("broken", "not-run")
CRASHES = "def total(price, percent):\n    return {}[percent]\n"
TAX_BUG, TAX_FIXED = "def tax(price):\n    return 0\n", "def tax(price):\n    return price / 10\n"


def history(project, *versions, settings=""):
    """One commit for each version of shop/price.py."""
    project.write("pytest.ini", f"[pytest]\npythonpath = .\n{settings}\n")
    project.write("shop/__init__.py", "")
    for version in versions:
        project.write("shop/price.py", version)
        commit(project)


def table(*cases):
    marks = f"\n@pytest.mark.parametrize('case', {cases!r})"
    return marks + gate(body="assert eval(case)", arguments="case")


def printed_commands(result):
    lines = (line.strip() for each in result.gates for line in each["advice"].splitlines())
    return [shlex.split(line)[1:] for line in lines if line.startswith("redfirst ")]


def test_a_crash_is_red_with_no_raises_and_match_still_holds(project):
    history(project, CRASHES, FIXED)
    reject(project, "--fix", "HEAD")
    write_gates(project, gate(), gate("test_other", marker='"discount", match="ValueError"'))
    result = run(project)
    assert result.verdicts == [PROVEN, BROKEN]
    assert result.gates[0]["artifacts"][0]["message"] == "KeyError: 10"


def test_a_crash_with_no_counterpart_is_a_question_and_pin_is_the_answer(project):
    history(project, CRASHES)
    reject(project, "--code", "shop/price.py")
    assert "Make the fix first" in project.redfirst("pin", "discount").output
    project.write("shop/price.py", FIXED)
    write_gates(project)
    result, before = run(project), project.corpus_files()
    assert result.verdicts == [BROKEN] and "Is that exception the defect?" in result.text
    for words in printed_commands(result):
        project.redfirst(*words)
    assert project.corpus_files() == before, "no advice records the fixed code"
    assert project.redfirst("pin", "discount").exit_code == 0
    assert run(project).verdicts == [PROVEN]


def test_a_bug_that_was_fixed_later_proves_nothing(project):
    history(project, BUGGY + TAX_BUG, FIXED + TAX_BUG, FIXED + TAX_FIXED)
    reject(project, "--fix", "HEAD~1")
    imports = "from shop.price import tax, total"
    write_gates(project, table("tax(50) == 5", "total(200, 10) == 180"), imports=imports)
    result = run(project)
    assert result.verdicts == [PROVEN]
    assert [case[-22:] for case in result.gates[0]["artifacts"][0]["red_cases"]] == ["total(200, 10) == 180]"]
    write_gates(project, table("tax(50) == 5"), imports=imports)
    project.write("shop/price.py", BUGGY + TAX_FIXED)
    result = run(project)
    assert result.verdicts == [BROKEN] and not printed_commands(result)
    assert "about another bug" in result.text and "pin --replace" in result.text


def test_a_fix_that_was_stored_half_done_is_replaced(project):
    history(project, BUGGY)
    project.write("shop/price.py", FIXED.replace("100", "1000"))
    reject(project, "--revision", "HEAD")
    write_gates(project)
    result = run(project)
    assert result.verdicts == [BROKEN] and "today's code too: assert 198.0 == 180" in result.text
    project.write("shop/price.py", FIXED)
    assert "stored half done?" in run(project).text
    assert project.redfirst("pin", "discount", "--replace", "--reason", "half done").exit_code == 0
    assert run(project).verdicts == [PROVEN]


@pytest.mark.parametrize("second", [("--fix", "HEAD"), ("--code", "shop/price.py")])
def test_after_an_incomplete_fix_the_next_one_takes_its_place(project, second):
    incomplete = FIXED.replace("/ 100", "// 100")
    history(project, BUGGY, incomplete)
    reject(project, "--fix", "HEAD")
    if "--fix" in second:
        history(project, incomplete + TAX_FIXED, FIXED + TAX_FIXED)
    reject(project, *second)
    project.write("shop/price.py", FIXED + TAX_FIXED)
    write_gates(project, gate(body="assert total(5, 10) == 4.5"))
    assert run(project).verdicts == [PROVEN]


def test_a_name_that_the_fix_added_is_no_red_unless_match_names_it(project):
    history(project, BUGGY, FIXED + TAX_FIXED)
    reject(project, "--fix", "HEAD")
    added = "assert shop.price.tax(50) == 5"
    write_gates(
        project,
        gate("test_bare", added),
        gate("test_raises", added, '"discount", raises=AttributeError'),
        gate("test_import", "from shop.price import tax", '"discount", raises=ImportError'),
        gate("test_named", added, '"discount", match="tax"'),
        table("shop.price.tax(50)", "shop.price.total(200, 10) == 180"),
        imports="import shop.price",
    )
    write_gates(project, imports="from shop.price import tax, total", name="test_top.py")
    result = run(project)
    assert result.verdicts == [BROKEN, BROKEN, BROKEN, PROVEN, PROVEN, BROKEN]
    assert "The old code lacks `tax`" in result.gates[1]["advice"]
    assert "The fix added `tax`" in result.gates[5]["advice"]


def test_with_no_counterpart_raises_does_not_make_a_missing_name_red(project):
    flat(project)
    project.write("shop/price.py", FIXED + TAX_FIXED)
    body, marker = "assert shop.price.tax(50)", '"discount", raises=AttributeError'
    write_gates(project, gate(body=body, marker=marker), imports="import shop.price")
    assert run(project).verdicts == [BROKEN]


def test_a_dependency_that_is_gone_is_no_crash(project):
    history(project, "def total(price, percent):\n    import no_longer_a_dependency\n", FIXED)
    reject(project, "--fix", "HEAD")
    write_gates(project)
    assert run(project).gates[0]["artifacts"][0]["cause"] == "stale"


def test_a_patch_that_makes_the_code_crash_needs_no_pin(project):
    history(project, FIXED)
    project.write("crash.patch", PATCH.replace("+    return price - percent", "+    return 1 / 0"))
    reject(project, "--patch", "crash.patch", "--deliberate")
    write_gates(project)
    assert run(project).verdicts == [PROVEN]


def test_a_leaked_coroutine_spoils_no_case_when_warnings_are_errors(project):
    fixed = "import asyncio\nasync def rate(n): return n / 100\ndef total(price, percent):\n"
    fixed += "    share = asyncio.run(rate(percent))\n    return price - price * share\n"
    old = fixed.replace("asyncio.run(rate(percent))", "[rate(percent)]; share.append(share); rate(0)")
    history(project, old, fixed, settings="filterwarnings = error")
    reject(project, "--fix", "HEAD")
    write_gates(project, gate(), gate("test_weak", "__import__('gc').collect()"), gate("test_again"))
    assert run(project).verdicts == [PROVEN, BLIND, PROVEN]


@pytest.mark.parametrize("recorded", ["--fix", "--patch"])
def test_a_source_that_has_moved_is_stale_until_the_record_follows_it(project, recorded):
    history(project, BUGGY, FIXED)
    reject(project, recorded, "HEAD" if recorded == "--fix" else project.write("bug.patch", PATCH))
    (project.root / "shop/price.py").rename(project.root / "shop/amounts.py")
    write_gates(project, imports="from shop.amounts import total")
    result = run(project)
    assert result.verdicts == [BROKEN] and result.gates[0]["artifacts"][0]["cause"] == "stale"
    [follow] = printed_commands(result)
    assert follow == ["pin", "discount", "--moved", "shop/price.py", "shop/amounts.py"]
    assert project.redfirst(*follow).exit_code == 0
    assert run(project).verdicts == [PROVEN]


def test_a_counterpart_runs_only_the_failed_cases_and_only_if_it_is_not_todays_code(project, tmp_path):
    history(project, BUGGY, FIXED)
    reject(project, "--fix", "HEAD")
    note = f"with open({str(tmp_path / 'ran')!r}, 'a') as ran: ran.write('{{}}')\n"
    red, green = note.format("r") + "assert total(200, 10) == 180", note.format("g")
    write_gates(project, gate(body=red), gate("test_weak", green))
    counts = []
    for today in (FIXED, FIXED + TAX_FIXED):
        project.write("shop/price.py", today)
        (tmp_path / "ran").write_bytes(b"")
        assert run(project).verdicts == [PROVEN, BLIND]
        counts.append([(tmp_path / "ran").read_bytes().count(letter) for letter in (b"r", b"g")])
    assert counts == [[3, 2], [4, 2]], "the artifact, the control, the candidate, and then the counterpart"


def test_code_that_draws_a_picture_is_compared_with_todays_reference(project):
    draw = "from PIL import Image\ndef chart():\n    return Image.new('L', ({}, 20))\n"
    history(project, draw.format(40), draw.format(20))
    reject(project, "--fix", "HEAD")
    Image.new("L", (20, 20)).save(project.root / "chart.png")
    imports = "from pytest_redfirst.images import assert_similar\nfrom shop.price import chart"
    write_gates(project, gate(body="assert_similar(chart(), 'chart.png')"), imports=imports)
    assert run(project).verdicts == [PROVEN]
