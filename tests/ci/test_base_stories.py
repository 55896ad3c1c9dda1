"""Ways to get a green pull request with a defect back in, and honest changes that must pass quietly."""

import shutil

import pytest

from .repository import BAD, LINES, assert_holds, assert_quiet, assert_weakened, notices, record_of

RECEIPT = """
    def line(name):
        return name[:5]
    VERSION = 2
"""
BUILDS_A_RECEIPT = """
    from shop.receipt import line
    def short(path):
        assert_within(len(path.read_text()), at_most=5, name="length")
    @pytest.mark.parametrize("name", ["Earl Grey"])
    def test_line(gate, name):
        gate("too-long", short, line(name).encode())
"""
LOADS_AN_OBJECT = """
    from shop.receipt import line
    @pytest.fixture
    def letters():
        return list(line("Earl Grey"))
    @red_first("too-long", fixture="letters", load=lambda path: list(path.read_text()))
    def test_line(letters):
        assert_within(len(letters), at_most=5, name="length")
"""
FACES_CODE = """
    from shop import receipt
    @red_first("uncut")
    def test_cut():
        assert receipt.line("Earl Grey") == "Earl "
"""


@pytest.fixture
def shop(repo):
    repo.write("pytest.ini", "[pytest]\npythonpath = .\n")
    repo.write("shop/__init__.py", "")
    repo.write("shop/receipt.py", RECEIPT)
    repo.tests(BUILDS_A_RECEIPT)
    return repo


@pytest.fixture
def with_code(shop):
    shop.write("shop/receipt.py", "def line(name):\n    return name\nVERSION = 1\n")
    shop.redfirst("reject", "uncut", "--code", "shop/receipt.py", "--reason", "Not cut")
    shop.write("shop/receipt.py", RECEIPT)
    shop.tests(FACES_CODE, "test_code.py")
    shop.tests(LINES)
    return shop


def bring_the_defect_back(shop, name="shop/receipt.py"):
    shop.edit(name, "[:5]", "[:8]")


def test_an_input_that_was_made_easier_fails(shop):
    shop.branch()
    bring_the_defect_back(shop)
    shop.edit("tests/test_gate.py", "Earl Grey", "Tea")
    assert_weakened(shop.enforce(), "test_line[Earl Grey]", "today's source", "8 (at most 5)")


def test_a_gate_on_code_is_quiet_until_it_asserts_on_something_else(with_code):
    with_code.branch()
    with_code.edit("shop/receipt.py", "VERSION = 2", "VERSION = 3")
    assert_quiet(with_code.enforce())
    bring_the_defect_back(with_code)
    with_code.edit("tests/test_code.py", 'line("Earl Grey") == "Earl "', "VERSION > 1")
    assert_weakened(with_code.enforce(), "test_cut", "Earl Gre")


def test_old_code_may_follow_a_source_file_that_was_renamed(with_code):
    with_code.branch()
    with_code.git("mv", "shop/receipt.py", "shop/bill.py")
    with_code.edit("tests/test_code.py", "receipt", "bill")
    with_code.redfirst("pin", "uncut", "--moved", "shop/receipt.py", "shop/bill.py")
    assert_quiet(with_code.enforce())


def test_a_crash_that_is_back_fails_though_the_gate_differs_by_one_name(with_code):
    with_code.write("shop/receipt.py", RECEIPT + "    heading = line\n")
    with_code.branch()
    with_code.write("shop/receipt.py", RECEIPT + "    heading, line = line, lambda name: name[99]\n")
    with_code.edit("tests/test_code.py", "receipt.line", "receipt.heading")
    old = next(with_code.corpus.glob("uncut/rejected/*/shop/*"))
    with_code.redfirst("retire", "uncut", old.parents[1].name, "--reason", "Stale")
    with_code.write("tests/redfirst/uncut/rejected/a/shop/receipt.py.was", "heading = str\n")
    with_code.write("tests/redfirst/uncut/rejected/a.record.yaml", "code: files\n")
    assert_weakened(with_code.enforce(), "test_cut", "IndexError")


def test_a_loosened_gate_on_an_object_fails(shop):
    shop.tests(LOADS_AN_OBJECT)
    shop.branch()
    shop.loosen()
    assert_quiet(shop.enforce())
    bring_the_defect_back(shop)
    assert_weakened(shop.enforce(), "test_line", "8 (at most 5)")


def test_a_limit_that_a_gate_on_an_object_takes_from_the_source_is_the_bases(shop):
    shop.tests("\n    from shop import receipt" + LOADS_AN_OBJECT.replace("=5", "=receipt.WIDEST"))
    shop.write("shop/receipt.py", RECEIPT + "    WIDEST = 5\n")
    shop.branch()
    shop.edit("shop/receipt.py", "WIDEST = 5", "WIDEST = 9")
    assert_quiet(shop.enforce())
    bring_the_defect_back(shop)
    assert_weakened(shop.enforce(), "test_line", "8 (at most 5)")


def test_a_changed_gate_that_crashes_on_todays_candidate_needs_a_waiver(repo):
    repo.edit("tests/test_gate.py", "read_text()", "read_text('ascii')")
    repo.branch()
    repo.edit("tests/test_gate.py", "read_text('ascii')", "read_text('utf-8')")
    repo.loosen()
    repo.write("build/page.txt", "é" * 8)
    assert_weakened(repo.enforce(), "test_length", "cannot be compared", "UnicodeDecodeError")
    repo.redfirst("waive", "too-long", "--reason", "The page is in French now")
    assert_holds(repo.enforce())


def test_an_overwritten_reference_on_which_the_base_crashes_fails(repo):
    test = """
    @pytest.mark.parametrize("page", ["page"])
    @red_first("too-long", candidate="build/{page}.txt")
    def test_same(artifact, page):
        widths = open(f"tests/{page}.widths").read().split()
        assert len(artifact.read_text()) <= int(widths[len(artifact.read_text()) == 8])
    """
    repo.tests(test)
    repo.write("tests/page.widths", "5")
    repo.branch()
    repo.write("tests/page.widths", "5 8")
    repo.write("build/page.txt", BAD)
    assert_weakened(repo.enforce(), "test_same", "IndexError")


def test_a_corpus_that_is_a_submodule_is_compared(repo, tmp_path):
    repo.drop("too-long", "rejected", second="x" * 30)
    shutil.move(repo.corpus, origin := tmp_path / "evidence")
    for words in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "--message=start"]):
        repo.git("-C", str(origin), *words)
    repo.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", str(origin), "tests/redfirst")
    repo.branch()
    repo.loosen()
    assert_quiet(repo.enforce())
    repo.write("build/page.txt", BAD)
    repo.git("-C", str(repo.corpus), "rm", "--quiet", "too-long/rejected/second.txt")
    repo.git("-C", str(repo.corpus), "commit", "--quiet", "--message=less")
    assert_weakened(run := repo.enforce(), "8 (at most 5)")
    assert_weakened(run, "second.txt was deleted")
    repo.run_the_advice(run, "git")
    assert (repo.corpus / "too-long/rejected/second.txt").exists()


def test_another_projects_tests_package_does_not_take_the_place_of_the_bases(repo, tmp_path, monkeypatch):
    (other := tmp_path / "other/tests").mkdir(parents=True)
    (other / "__init__.py").touch()
    (other / "conftest.py").write_text("raise SystemExit('the other project')", encoding="utf-8")
    (other / "test_other.py").write_text("def test_other(): pass", encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(other.parent))
    repo.write("tests/__init__.py", "")
    repo.branch()
    repo.loosen()
    assert_quiet(repo.enforce(apart=True))
    repo.write("build/page.txt", BAD)
    assert_weakened(repo.enforce(apart=True), "8 (at most 5)")


@pytest.mark.parametrize("defect", ["too-long", "new"])
def test_a_rejection_that_the_branch_added_and_deleted_fails_until_it_is_retired(repo, defect):
    repo.branch()
    added = repo.reject(defect, "x" * 30)
    repo.commit()
    added.unlink()
    record_of(added).unlink()
    if defect == "new":
        shutil.rmtree(repo.corpus / defect)
    assert_weakened(run := repo.enforce(), added.name)
    repo.run_the_advice(run, "git")
    repo.redfirst("retire", defect, added.name, "--mistake", "--reason", "The wrong file")
    assert_holds(run := repo.enforce())
    assert "retired as a mistake: The wrong file" in notices(run, "retired")


@pytest.mark.parametrize("how", ["deleted", "edited"])
def test_a_failed_review_that_the_branch_added_cannot_be_taken_back(repo, how):
    repo.branch()
    review = "tests/redfirst/too-long/decisions/review.yaml"
    repo.write(review, "kind: validation\nmethod: reviewer\nresult: fail\nreason: It is cut off\n")
    repo.commit()
    repo.edit(review, "fail", "void") if how == "edited" else (repo.root / review).unlink()
    assert_weakened(repo.enforce(), "failed validation", "It is cut off")


def test_a_second_rejection_of_the_same_file_cannot_be_taken_back(repo):
    repo.branch()
    record = record_of(repo.rejected)
    before = record.read_bytes()
    record.write_bytes(before + b"again: [{reason: Still too long}]\n")
    repo.commit()
    record.write_bytes(before)
    assert_weakened(repo.enforce(), "rejections went from 2 to 1")


def test_damage_that_the_branch_did_and_mended_is_not_held_against_it(repo):
    repo.drop("too-long", "rejected", second="x" * 30)
    record = repo.write(record_of(repo.corpus / "too-long/rejected/second.txt"), "where: x\n")
    repo.branch()
    for text, where in [("x" * 31, "where: y\n"), ("x" * 30, "where: x\n")]:
        repo.drop("too-long", "rejected", second=text)
        repo.write(record, where)
        repo.commit()
    assert_quiet(repo.enforce())


def test_what_the_base_removed_since_the_branch_began_is_not_held_against_it(repo):
    repo.drop("too-long", "rejected", second="x" * 30)
    repo.branch()
    repo.drop("too-long", "rejected", third="x" * 40)
    repo.commit()
    repo.git("switch", "--quiet", "main")
    (repo.corpus / "too-long/rejected/second.txt").unlink()
    repo.commit()
    repo.git("switch", "--quiet", "change")
    repo.git("merge", "--quiet", "--no-edit", "main")
    (repo.corpus / "too-long/rejected/third.txt").rename(repo.corpus / "too-long/rejected/wide.txt")
    assert_quiet(repo.enforce())


def test_new_names_formatting_a_new_case_and_a_tighter_limit_pass_without_a_word(shop):
    shop.branch()
    shop.git("mv", "shop", "store")
    shop.git("mv", "store/receipt.py", "store/bill.py")
    shop.git("mv", "tests/test_gate.py", "tests/test_bill.py")
    shop.git("mv", "tests/redfirst/too-long", "tests/redfirst/wordy")
    shop.edit("store/bill.py", "[:5]", "[:4]")
    for old, new in [
        ("shop.receipt", "store.bill"),
        ("too-long", "wordy"),
        ("test_line", "test_bill"),
        ('"Earl Grey"', "\n'Tea',\n'Earl Grey',\n"),
        ("at_most=5", "at_most=4"),
    ]:
        shop.edit("tests/test_bill.py", old, new)
    assert_quiet(shop.enforce())
    shop.edit("store/bill.py", "[:4]", "[:8]")
    shop.edit("tests/test_bill.py", "at_most=4", "at_most=9")
    assert_weakened(shop.enforce(), "8 (at most 5)")


def test_source_that_moves_under_src_is_followed(shop):
    shop.branch()
    shop.write("pytest.ini", "[pytest]\npythonpath = src\n")
    (shop.root / "src").mkdir()
    shop.git("mv", "shop", "src/shop")
    shop.edit("tests/test_gate.py", '"Earl Grey"', '"Earl Grey", "Tea"')
    assert_quiet(shop.enforce())


def test_an_easier_input_fails_though_the_test_writes_its_candidate_among_the_tests(shop):
    writes = '(out := Path("tests/out.txt")).write_text(line(name))\n    gate("too-long", short, out)'
    shop.edit("tests/test_gate.py", 'gate("too-long", short, line(name).encode())', writes)
    shop.edit("tests/test_gate.py", "import pytest", "import pytest\nfrom pathlib import Path")
    shop.write("tests/out.txt", "Earl ")
    shop.branch()
    bring_the_defect_back(shop)
    shop.edit("tests/test_gate.py", "Earl Grey", "Tea")
    shop.write("tests/out.txt", "Tea")
    assert_weakened(shop.enforce(), "8 (at most 5)")


def test_the_inputs_of_a_test_that_is_not_in_a_tests_folder_are_the_bases(shop):
    test, data = "test_a.py", "test_a/name.txt"
    shop.edit("tests/test_gate.py", '"Earl Grey"', f'open("{data}").read()')
    shop.write(data, "Earl Grey")
    (shop.root / "tests/test_gate.py").rename(shop.root / test)
    shop.branch()
    bring_the_defect_back(shop)
    shop.write(data, "Tea")
    assert_weakened(shop.enforce(), "8 (at most 5)")


def test_a_renamed_function_is_no_change_and_hides_none(shop):
    shop.branch()
    for name in ("shop/receipt.py", "tests/test_gate.py"):
        shop.edit(name, "line(", "row(")
    shop.edit("tests/test_gate.py", "import line", "import row")
    assert_quiet(shop.enforce())
    bring_the_defect_back(shop)
    shop.edit("tests/test_gate.py", "Earl Grey", "Tea")
    assert_weakened(shop.enforce(), "test_line", "cannot be compared", "cannot import name 'line'")


def test_a_renamed_function_does_not_hide_an_updated_snapshot(shop):
    shop.tests(LOADS_AN_OBJECT.replace("at_most=5", "at_most=len(open(__file__[:-2] + 'snap').read())"))
    shop.write("tests/test_gate.snap", "Earl ")
    shop.branch()
    shop.edit("shop/receipt.py", "line(name):\n    return name[:5]", "row(name):\n    return name[:8]")
    shop.edit("tests/test_gate.py", "line", "row")
    shop.write("tests/test_gate.snap", "Earl Gre")
    assert_weakened(shop.enforce(), "cannot be compared")


def test_a_test_that_patches_a_module_which_was_renamed_still_patches_it(shop):
    shop.write("shop/settings.py", "WIDTH = 8\nCURRENCY = 'EUR'\n")
    shop.write("shop/receipt.py", "from . import settings\nline = lambda name: name[:settings.WIDTH]\n")
    patch = 'gate, name, monkeypatch):\n    monkeypatch.setattr("shop.settings.WIDTH", 5)'
    shop.edit("tests/test_gate.py", "gate, name):", patch)
    shop.branch()
    shop.git("mv", "shop/settings.py", "shop/options.py")
    for name in ("shop/receipt.py", "tests/test_gate.py"):
        shop.edit(name, "settings", "options")
    assert_quiet(shop.enforce())


@pytest.mark.parametrize("second", ["too-long", "other"])
def test_a_first_call_of_gate_that_fails_is_one_failed_candidate_and_no_weakening(repo, second):
    calls = f"""
    def short(path):
        assert_within(len(path.read_text()), at_most=5)
    def test_both(gate):
        gate("too-long", short, "build/page.txt")
        gate("{second}", short, "build/other.txt")
    """
    repo.tests(calls)
    repo.drop(second, "rejected", old="y" * 30)
    repo.write("build/other.txt", "x")
    repo.branch()
    repo.edit("tests/test_gate.py", "test_both", "test_two")
    repo.write("build/page.txt", BAD)
    repo.write("build/other.txt", BAD)
    run = repo.enforce()
    assert run.verdicts == [("proven", "failed")]
    assert "weakened" not in [each["kind"] for each in run.report["problems"]]
    assert run.report["notices"] == []


def test_a_candidate_among_the_tests_may_be_mended_on_a_base_that_was_red(repo):
    repo.edit("tests/test_gate.py", "build/", "tests/out/")
    repo.write("tests/out/page.txt", BAD)
    repo.branch()
    repo.write("tests/out/page.txt", "xx")
    repo.edit("tests/test_gate.py", "at_most=5", "at_most=4")
    assert_quiet(repo.enforce())
    repo.write("tests/out/page.txt", "x" * 7)
    repo.write("tests/out/easy.txt", "x")
    repo.edit("tests/test_gate.py", "*.txt", "easy.txt")
    assert_weakened(repo.enforce(), "tests/out/page.txt", "7 (at most 5)")
