"""Whole runs, as a user makes them."""

import json
import shlex
import subprocess

import pytest

from pytest_redfirst.changed.change import Change
from pytest_redfirst.verdicts.changed import is_ok

from ..installed import require
from .conftest import BLIND_TEST, BUGGY, FIXED, OLD_TEST, SHARP_TEST

NO_UNDOING = ("-o", "redfirst_changed_functions=0")


def outcomes(run):
    return {test["id"].partition("::")[2]: test["outcome"] for test in run.report["changed"]["tests"]}


def verdict(run):
    return run.report["changed"]["verdict"], run.code


def test_a_proven_fix_in_every_output(shop, monkeypatch):
    shop.branch()
    shop.write("shop/price.py", FIXED + "\ndef unused():\n    return 1\n")
    shop.tests(OLD_TEST, BLIND_TEST, SHARP_TEST.replace("180", '180, "<b>*off*</b>"'))
    shop.commit("Take a percentage off")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    run = shop.run("--redfirst-markdown=out.md", "--redfirst-html=out.html", "-p", "no:cacheprovider")
    assert verdict(run) == ("proven", 0)
    assert run.outcomes == {"passed": 2, "deselected": 1}
    assert outcomes(run) == {"test_hundred": "green", "test_discount": "red"}
    assert [each["id"] for each in run.report["changed"]["unnoticed"]] == ["shop/price.py::unused"]
    assert "red tests/test_price.py::test_discount <b>*off*</b>" in run.text
    assert not any(word in run.text for word in ("gate", "artifact", "defect", "tripped"))
    assert "::warning file=shop/price.py,line=4," in run.output
    assert "::warning file=tests/test_price.py,line=7," in run.output
    assert "::notice file=tests/test_price.py,line=10," in run.output
    markdown, page = ((shop.root / name).read_text(encoding="utf-8") for name in ("out.md", "out.html"))
    for text in (markdown, page):
        assert "<b>*" not in text
        assert all(each in text for each in ("&lt;b&gt;", "test_hundred", "price.py::unused", "--fix"))
    assert shop.git("status", "--porcelain", "--", ":!*.pyc").split() == ["??", "out.html", "??", "out.md"]
    [advised] = [line for line in run.result.outlines if line.startswith("  redfirst ")]
    fix = shop.git("rev-parse", "--short", "HEAD")
    assert shlex.split(advised)[1:] == [
        "reject",
        "discount",
        "--fix",
        fix,
        "--reason",
        "Take a percentage off",
    ]


def test_a_blind_change_fails_until_a_commit_says_why(shop):
    shop.branch()
    shop.fix()
    shop.tests(OLD_TEST, BLIND_TEST)
    run = shop.run()
    assert verdict(run) == ("blind", 1)
    assert (run.report["ok"], run.report["changed"]["widened"]) == (False, 1)
    assert "unnoticed shop/price.py::total" in run.text
    shop.commit("Tidy", "Redfirst-Waive:")
    assert shop.run("-k", "nothing").code == 1
    shop.commit("Tidy", "Redfirst-Waive: only a refactoring")
    run = shop.run("-k", "nothing")
    assert verdict(run) == ("blind", 0)
    assert "only a refactoring" in run.text


def test_failing_flaky_and_homebound_tests_prove_nothing(shop, tmp_path):
    shop.branch()
    shop.fix()
    shop.tests(
        "import os, pathlib",
        "def test_fails():\n    assert total(200, 10) == 0",
        "def test_homebound():\n    assert 'REDFIRST_COPY' not in os.environ",
        "@pytest.mark.xfail\ndef test_expected():\n    assert total(200, 10) == 1",
        f"""def test_flaky():
    once = pathlib.Path({str(tmp_path / "once")!r})
    if total(200, 10) != 180 and not once.exists():
        once.touch()
        assert False""",
    )
    run = shop.run(*NO_UNDOING)
    assert verdict(run) == ("blind", 1)
    assert run.outcomes["failed"] == 1
    assert not is_ok(run.report["changed"] | {"verdict": "proven"})
    assert outcomes(run) == {
        "test_fails": "failed", "test_homebound": "error", "test_expected": "skipped", "test_flaky": "flaky",
    }  # fmt: skip


@pytest.mark.parametrize("place", ["test_tax.py", "conftest.py"])
def test_a_missing_name_is_new_api(shop, place):
    shop.branch()
    shop.write("shop/price.py", BUGGY + "def tax(price):\n    return price / 5\n")
    shop.tests("import shop.price\ndef test_tax():\n    assert shop.price.tax(10) == 2", name="test_tax.py")
    with (shop.root / "tests" / place).open("a", encoding="utf-8") as file:
        file.write("\nfrom shop.price import tax\n")
    run = shop.run(*NO_UNDOING)
    assert verdict(run) == ("new-api", 0)
    assert "cannot import name 'tax'" in run.text


def test_a_crash_in_a_moved_module_is_red_for_unittest_under_xdist(shop):
    helper = "class Price(int): pass\n\nCENTS = 100\nNAME = 'shop'\n"
    shop.write("shop/price.py", helper + "def share(n):\n    return 1 / n\n")
    shop.write("shop/__init__.py", "from .price import Price\nVERSION = 1\n")
    shop.write("tests/test_price.py", "")
    shop.branch()
    (shop.root / "shop/price.py").unlink()
    shop.write("shop/cost.py", helper + "def share(n):\n    return n and 1 / n\n")
    shop.write("shop/__init__.py", "from .cost import Price\nVERSION = 2\n")
    shop.write(
        "tests/test_price.py",
        """
        import unittest, shop.cost
        class Shares(unittest.TestCase):
            def test_none(self): self.assertEqual(shop.cost.share(0), 0)
            def test_one_class(self): self.assertIs(shop.Price, shop.cost.Price)
        """,
    )
    run = shop.run("-n", "2", *NO_UNDOING, plugins=["xdist"])
    assert verdict(run) == ("proven", 0)
    assert outcomes(run) == {"Shares::test_none": "red", "Shares::test_one_class": "green"}
    assert "ZeroDivisionError" in run.text


def test_doctests_in_the_source_and_in_a_text_file(shop):
    def documented(code, example):
        return code.replace(":\n", f':\n    """\n    >>> {example}\n    """\n')

    kept = 'def one():\n    """\n    >>> one()\n    1\n    """\n    return 1\n'
    shop.write("shop/price.py", documented(BUGGY, "total(5, 0) == 5\n    True") + kept)
    shop.write("guide.rst", "Prices\n")
    shop.branch()
    shop.write("shop/price.py", documented(FIXED, "total(200, 10)\n    180.0") + kept)
    shop.write("guide.rst", "Prices\n\n>>> from shop.price import total\n>>> total(50, 10)\n45.0\n")
    run = shop.run("--doctest-modules", "--doctest-glob=*.rst")
    assert outcomes(run) == {"guide.rst": "red", "shop.price.total": "red"}
    assert "total(200, 10) gave 190, not 180.0" in run.text
    assert run.report["changed"]["unnoticed"] == []


def test_changed_data_is_proven_by_the_tests_beside_it_from_a_subfolder(shop):
    shop.tests(
        "import pathlib",
        "ORDERS = sorted(pathlib.Path(__file__).parent.glob('data/*'))",
        "@pytest.mark.parametrize('path', ORDERS, ids=lambda p: p.name)",
        "def test_orders(path):\n    assert total(int(path.name), 10) == int(path.read_text())",
        "@pytest.mark.slow\ndef test_kept_out():\n    assert total(300, 10) == 270",
    )
    shop.write("tests/data/100", "90")
    shop.write("pytest.ini", "[pytest]\npythonpath = .\nmarkers = slow\naddopts = -m 'not slow'\n")
    (shop.root / "app").mkdir()
    for name in ("shop", "tests", "pytest.ini"):
        (shop.root / name).rename(shop.root / "app" / name)
    shop.branch()
    shop.write("app/shop/price.py", FIXED)
    shop.write("app/tests/data/200", "180")
    run = shop.run("app/tests")
    assert verdict(run) == ("proven", 0)
    assert outcomes(run) == {"test_orders[200]": "red"}
    assert "--revision" in run.text
    shop.commit("Mend")
    assert Change(shop.root / "app", "main", []).fix_commit()[1] == "Mend"
    shop.git("checkout", "--quiet", "main")
    shop.write("library.py", "")
    shop.git("add", "library.py")
    run = shop.run("app/tests")
    assert "No code changed inside pytest's rootdir. NOTE The change to library.py lies outside" in run.text


def test_a_hang_on_the_base_is_red(shop):
    shop.write("shop/price.py", "import time\ndef total(price, percent):\n    time.sleep(60)\n")
    shop.branch()
    shop.fix()
    shop.tests(SHARP_TEST)
    run = shop.run("-o", "redfirst_code_timeout=1", *NO_UNDOING)
    assert verdict(run) == ("proven", 0)
    assert "did not finish within 1 seconds" in run.text


def test_no_more_functions_are_undone_than_the_cap(shop):
    shop.branch()
    shop.write("shop/price.py", BUGGY + "def a(): return 1\ndef b(): return 2\n")
    shop.tests(BLIND_TEST)
    run = shop.run("-o", "redfirst_changed_functions=1")
    assert [each["id"] for each in run.report["changed"]["unnoticed"]] == ["shop/price.py::a"]
    assert "Only 1 of 2 changed functions" in run.text


@pytest.mark.parametrize(
    ("name", "text", "expected", "line"),
    [
        ("shop/price.py", FIXED, "untested", "unnoticed shop/price.py::total"),
        ("shop/price.py", f'"""Prices."""\n{BUGGY}  # in cents', "no-source", "No code changed."),
        (
            "requirements.txt",
            "six\n",
            "no-source",
            "Only dependencies or packaging changed (requirements.txt)",
        ),
        ("shop/fast.c", "int x;\n", "untested", "Compiled code changed (shop/fast.c). It is not rebuilt"),
    ],
)
def test_a_change_with_nothing_to_compare_passes_with_one_line(shop, name, text, expected, line):
    shop.branch()
    shop.write(name, text)
    shop.commit("Change")
    run = shop.run()
    assert verdict(run) == (expected, 0)
    assert line in run.text


def test_a_base_that_git_lacks_stops_the_run(shop):
    shop.branch()
    shop.commit("More")
    run = shop.project.pytest("--redfirst-changed=nowhere")
    assert run.code == pytest.ExitCode.USAGE_ERROR
    assert "--redfirst-changed=nowhere: Git knows no such branch" in run.text
    subprocess.run(["git", "clone", "-q", "--depth=1", shop.root.as_uri(), "shallow"], check=True)
    run = shop.project.pytest("--redfirst-changed=origin/main", "shallow")
    assert run.code == pytest.ExitCode.USAGE_ERROR
    assert "this clone is shallow" in run.text


def test_one_job_serves_a_project_with_no_gates(shop):
    shop.branch()
    run = shop.run("--redfirst-base=main", apart=True)
    assert verdict(run) == ("no-source", 0)
    assert "gate" not in run.text.partition("= redfirst =")[2]
    assert shop.project.pytest().report["changed"] is None


def test_one_job_runs_the_gates_and_a_new_gate_is_a_changed_test(shop):
    gate = "@pytest.mark.red_first('{}', candidate='{}')\ndef test_{}(artifact):\n    assert {}\n"
    old_gate = gate.format("empty", "note.txt", "note", "artifact.read_text().strip()")
    shop.project.drop("empty", "rejected", blank="")
    shop.write("note.txt", "Thanks")
    shop.tests(old_gate, name="test_gate.py")
    shop.branch()
    shop.fix()
    shop.project.drop("wrong", "rejected", bill="190")
    shop.tests(
        "def is_right(bill):\n    assert bill.read_text() == '180'",
        "def test_bill(gate, tmp_path):\n    (tmp_path / 'bill.txt').write_text('%d' % total(200, 10))",
        "    gate('wrong', is_right, tmp_path / 'bill.txt')",
        "@pytest.mark.red_first('discount')\n" + SHARP_TEST,
        "def test_unmarked():\n    assert total(300, 10) == 270",
        OLD_TEST,
    )
    shop.project.redfirst("reject", "discount", "--revision", "main", "shop/price.py", "--reason", "190")
    run = shop.run("--redfirst-base=main", *NO_UNDOING, apart=True)
    assert verdict(run) == ("proven", 0), json.dumps(run.report["problems"])
    assert run.verdicts == [("proven", "passed")] * 3
    assert outcomes(run) == {"test_bill": "red", "test_discount": "red", "test_unmarked": "red"}
    assert run.report["changed"]["advice"] == ""


def test_a_syrupy_snapshot_proves_and_a_partial_run_is_not_held_against_it_or_coverage(shop):
    for module in ("syrupy", "pytest_cov"):
        require(module)
    plugins = ["syrupy", "pytest_cov"]
    snapshots = "def test_bill(snapshot):\n    assert total(200, 10) == snapshot"
    shop.write("shop/tax.py", "RATE = 20\n")
    shop.tests(snapshots)
    shop.project.pytest("--snapshot-update", plugins=plugins)
    shop.branch()
    shop.fix()
    shop.tests(snapshots, "def test_name(snapshot):\n    assert 'shop' == snapshot")
    shop.project.pytest("--snapshot-update", plugins=plugins)
    run = shop.run("--cov=shop", "--cov-fail-under=100", plugins=plugins)
    assert verdict(run) == ("proven", 0)
    assert outcomes(run) == {"test_name": "green", "test_bill": "red"}
    assert "unused" not in run.text
