"""The base's own gates judge today's candidates."""

import shutil

import pytest

from .repository import BAD, LINES, assert_holds, assert_quiet, assert_weakened, notices

CHECKS = """
    from pathlib import Path
    HERE = Path(__file__).parent
    def built(page):
        return HERE.parent / "build" / f"{page}.txt"
    def short(path):
        assert_within(len(path.read_text()), at_most=5, name="length")
    def same(path, expected):
        assert path.read_text() == Path(reference(expected)).read_text(), "differs"
"""
FORMS = {
    "glob": LINES,
    "load": """
    @red_first("too-long", candidate="build/page.txt", load=Path.read_text)
    def test_length(artifact):
        assert_within(len(artifact), at_most=5)
    """,
    "fixture": """
    @pytest.fixture
    def page(tmp_path):
        (tmp_path / "page.txt").write_bytes(built("page").read_bytes())
        return tmp_path / "page.txt"
    @red_first("too-long", fixture="page")
    def test_length(page):
        short(page)
    """,
    "gate on a path": """
    def test_length(gate):
        gate("too-long", short, built("page"))
    """,
    "gate on bytes": """
    def test_length(gate):
        gate("too-long", short, built("page").read_bytes())
    """,
    "together": """
    @red_first("too-long", candidate="build/page.txt", together=True)
    class TestPage:
        def test_text(self, artifact):
            assert artifact.read_text()
        def test_length(self, artifact):
            short(artifact)
    """,
}


@pytest.mark.parametrize("form", FORMS)
def test_a_loosened_limit_fails_even_in_a_renamed_test(repo, form):
    repo.tests(CHECKS + FORMS[form])
    repo.branch()
    repo.edit("tests/test_gate.py", "test_length", "test_size")
    repo.git("mv", "tests/test_gate.py", "tests/test_moved.py")
    repo.write("build/page.txt", "xxxx")
    assert_holds(repo.enforce())
    repo.loosen("tests/test_moved.py")
    repo.write("build/page.txt", BAD)
    assert_weakened(repo.enforce(), "test_length", "8 (at most 5)")


def test_a_tightened_gate_passes_and_so_does_a_looser_one_that_lets_nothing_through(repo):
    repo.branch()
    repo.edit("tests/test_gate.py", "at_most=5", "at_most=4")
    assert_holds(repo.enforce())
    repo.edit("tests/test_gate.py", "at_most=4", "at_most=9")
    assert_holds(repo.enforce())


def test_a_removed_gate_fails(repo):
    repo.drop("other", "rejected", old="y" * 30)
    other = repo.tests(LINES.replace("too-long", "other"), "test_other.py")
    repo.branch()
    other.unlink()
    run = repo.enforce()
    assert run.code == 1
    assert [each["defect"] for each in run.report["problems"]] == ["other"]
    assert "old.txt" in run.text


@pytest.mark.parametrize("form", ["glob", "fixture", "gate on bytes"])
@pytest.mark.parametrize("how", ["removed", "skipped"])
def test_losing_the_stricter_of_two_gates_fails_if_the_candidate_needed_that(repo, form, how):
    repo.tests((CHECKS + FORMS[form]).replace("at_most=5", "at_most=15"), "test_lax.py")
    strict = repo.tests(CHECKS + FORMS[form])
    repo.branch()
    if how == "removed":
        strict.unlink()
    else:
        repo.edit(strict, "import pytest\n", "import pytest\npytestmark = pytest.mark.skip\n")
    repo.write("build/page.txt", BAD)
    assert_weakened(repo.enforce(), "test_gate.py::test_length", "8 (at most 5)")


def test_a_glob_narrowed_to_leave_out_a_bad_file_fails(repo):
    repo.branch()
    repo.edit("tests/test_gate.py", "build/*.txt", "build/page.txt")
    repo.write("build/bold.txt", BAD)
    assert_weakened(repo.enforce(), "build/bold.txt")


def test_a_new_tracked_candidate_faces_the_gate_of_the_base(repo):
    repo.tests(LINES.replace("build/", "site/"))
    repo.write("site/home.txt", "x")
    repo.branch()
    repo.write("site/new.txt", BAD)
    repo.loosen()
    assert_weakened(repo.enforce(), "site/new.txt")


def test_a_build_that_the_base_runs_does_not_take_the_place_of_the_candidate(repo):
    repo.write(
        "conftest.py",
        """
        def pytest_sessionstart(session):
            (session.config.rootpath / "build").mkdir(exist_ok=True)
            (session.config.rootpath / "build/page.txt").write_text("x" * 3)
        """,
    )
    repo.branch()
    repo.edit("conftest.py", "* 3", "* 8")
    repo.loosen()
    assert_weakened(repo.enforce(), "8 (at most 5)")
    assert (repo.root / "build/page.txt").read_text() == BAD


def test_a_widened_ignore_fails(repo):
    from PIL import Image

    def draw(name, *boxes):
        picture = Image.new("RGB", (60, 60), "white")
        for box in boxes:
            picture.paste("black", box)
        picture.save(repo.write(name, b""))

    draw("tests/approved.png")
    draw("tests/redfirst/blot/accepted/clean.png")
    draw("tests/redfirst/blot/rejected/old.png", (40, 40, 55, 55))
    repo.tests(
        """
        from pytest_redfirst import images
        @red_first("blot", candidate="build/page.png")
        def test_picture(artifact):
            images.assert_similar(artifact, "tests/approved.png", ignore=[(0, 0, 2, 2)])
        """,
        "test_picture.py",
    )
    repo.branch()
    draw("build/page.png", (5, 5, 15, 15))
    repo.edit("tests/test_picture.py", "2, 2", "25, 25")
    assert_weakened(repo.enforce(apart=True), "test_picture", "build/page.png")


PAGES = """
    @pytest.mark.parametrize("page", ["home", "cart"])
    def test_page(page, gate):
        gate.using(only="{page}-*")("changed", same, built(page).read_bytes(), HERE / f"{page}.txt")
"""


def add_page(repo, page):
    for folder in ("build", "tests", "tests/redfirst/changed/references"):
        repo.write(f"{folder}/{page}.txt", page)
    repo.drop("changed", "rejected", **{f"{page}-bad": f"{page}!"})
    pin = f"references: [{{for: tests/{page}.txt, file: {page}.txt}}]"
    repo.write(f"tests/redfirst/changed/rejected/{page}-bad.txt.record.yaml", pin)


@pytest.fixture
def pages(repo):
    """One defect with a candidate and a reference for each of two pages."""
    for page in ("home", "cart"):
        add_page(repo, page)
    repo.edit("tests/test_gate.py", "*.txt", "page.txt")
    repo.tests(CHECKS + PAGES, "test_pages.py")
    return repo.branch()


def test_pages_with_references_of_their_own_may_be_renamed_reordered_and_added_to(pages):
    pages.edit("tests/test_pages.py", '["home", "cart"]', '["new", "cart", "home"], ids=["a", "b", "c"]')
    pages.edit("tests/test_pages.py", "test_page", "test_screen")
    add_page(pages, "new")
    assert_quiet(pages.enforce())


@pytest.mark.parametrize("also", ["nothing else", "test renamed", "reference renamed"])
def test_an_overwritten_reference_fails_for_its_page_alone(pages, also):
    pages.write("build/cart.txt", "cart?")
    pages.write("tests/cart.txt", "cart?")
    if also != "nothing else":
        pages.edit("tests/test_pages.py", "test_page", "test_screen")
    if also == "reference renamed":
        pages.edit("tests/test_pages.py", 'HERE / f"{page}', 'HERE / f"new-{page}')
        for page in ("home", "cart"):
            (pages.root / f"tests/{page}.txt").rename(pages.root / f"tests/new-{page}.txt")
    assert_weakened(run := pages.enforce(), "test_page[cart]", "differs")
    assert len(run.report["problems"]) == 1


def test_a_page_that_is_dropped_is_held_neither_against_the_others_nor_against_a_new_one(pages):
    pages.edit("tests/test_pages.py", '"cart"', '"shop"')
    add_page(pages, "shop")
    pages.redfirst("retire", "changed", "cart-bad.txt", "--reason", "The page is gone")
    (pages.root / "build/cart.txt").unlink()
    assert_holds(pages.enforce())


def test_two_calls_of_gate_in_one_test_keep_their_own_candidates(repo):
    calls = """
    def roomy(path):
        assert_within(len(path.read_text()), at_most=15)
    def test_both(gate):
        gate("too-long", roomy, built("essay").read_bytes())
        gate("too-long", short, built("page").read_bytes())
    """
    repo.tests(CHECKS + calls)
    repo.write("build/essay.txt", "x" * 12)
    repo.branch()
    repo.loosen()
    assert_holds(repo.enforce())
    repo.write("build/page.txt", BAD)
    assert_weakened(repo.enforce(), "8 (at most 5)")


def test_a_new_page_needs_a_waiver_only_if_the_limit_that_all_share_was_loosened_for_it(repo):
    test = """
    LIMITS = {"page": 5}
    @pytest.mark.parametrize("page", LIMITS)
    def test_length(page, gate):
        check = lambda path: assert_within(len(path.read_text()), at_most=LIMITS[page])
        gate("too-long", check, built(page).read_bytes())
    """
    repo.tests(CHECKS + test)
    repo.branch()
    repo.write("build/essay.txt", BAD)
    repo.edit("tests/test_gate.py", '{"page": 5}', '{"page": 5, "essay": 9}')
    assert_quiet(repo.enforce())
    repo.edit("tests/test_gate.py", '{"page": 5, "essay": 9}', 'dict.fromkeys(["page", "essay"], 9)')
    assert_weakened(repo.enforce(), "test_length[essay]")


def test_a_waiver_excuses_only_its_own_defect_and_its_own_change(repo):
    repo.drop("other", "rejected", old="y" * 30)
    repo.tests(LINES.replace("too-long", "other").replace("=5", "=15"), "test_other.py")
    repo.branch()
    repo.loosen()
    repo.write("build/page.txt", BAD)
    repo.redfirst("waive", "other", "--reason", "Another matter")
    assert_weakened(repo.enforce(), "test_length")
    repo.redfirst("waive", "too-long", "--reason", "The column is wider now")
    assert_holds(run := repo.enforce())
    assert "The column is wider now" in run.text
    assert "8 (at most 5)" in notices(run, "waiver")

    repo.git("branch", "--force", "main")
    repo.edit("tests/test_gate.py", "at_most=9", "at_most=12")
    repo.write("build/page.txt", "x" * 11)
    [waiver] = repo.corpus.glob("too-long/decisions/*")
    shutil.copy(waiver, waiver.with_name("copied.yaml"))
    repo.edit(waiver, "wider now", "wider still")
    assert_weakened(run := repo.enforce(), "11 (at most 9)")
    assert run.report["notices"] == []


def test_a_candidate_that_fails_today_is_not_called_a_weakening(repo):
    repo.branch()
    repo.write("notes.txt", "changed")
    repo.write("build/page.txt", BAD)
    run = repo.enforce()
    assert run.verdicts == [("proven", "failed")]
    assert "weakened" not in [each["kind"] for each in run.report["problems"]]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("artifact.read_text()", "artifact.gone_since()", "gone_since"),
        ("at_most=5", "at_most=0", "3 (at most 0)"),
    ],
)
def test_mending_a_gate_that_was_broken_at_the_base_takes_a_waiver(repo, old, new, words):
    repo.drop("too-long", "accepted", fine="x")
    repo.edit("tests/test_gate.py", old, new)
    repo.branch()
    repo.edit("tests/test_gate.py", new, old)
    assert_weakened(repo.enforce(), words)


def test_a_module_that_cannot_be_collected_at_the_base_matters_only_if_its_gate_changed(repo):
    repo.edit("tests/test_gate.py", "import pytest", "import pytest, gone_since")
    repo.branch()
    repo.edit("tests/test_gate.py", ", gone_since", "")
    assert_quiet(repo.enforce())
    repo.loosen()
    assert_weakened(repo.enforce(), "test_length", "cannot be compared", "gone_since")


@pytest.mark.parametrize("marked", ["at the base", "in the change"])
def test_an_xfail_mark_on_the_stricter_of_two_gates_is_a_weakening_if_it_is_new(repo, marked):
    repo.tests(LINES.replace("at_most=5", "at_most=15"), "test_lax.py")
    if marked == "in the change":
        repo.branch()
    repo.tests("\n    @pytest.mark.xfail" + LINES)
    if marked == "at the base":
        repo.branch()
    repo.write("notes.txt", "changed")
    repo.write("build/page.txt", BAD)
    run = repo.enforce()
    assert (run.code, len(run.report["problems"])) == ((1, 1) if marked == "in the change" else (0, 0))


def test_a_failure_that_match_does_not_name_still_fails_the_candidate(repo):
    repo.tests(
        LINES.replace('txt")', 'txt", match="length")') + '        assert "?" not in artifact.read_text()\n'
    )
    repo.branch()
    repo.edit("tests/test_gate.py", '"?" not in ', "")
    repo.write("build/page.txt", "x?")
    assert_weakened(repo.enforce(), "build/page.txt", "'?' not in")


def test_a_waived_call_of_gate_does_not_shield_the_next_one(repo):
    calls = """
    def test_both(gate):
        gate("too-long", short, built("page"))
        gate("other", short, built("page"))
    """
    repo.tests(CHECKS + calls)
    repo.drop("other", "rejected", old="y" * 30)
    repo.branch()
    repo.loosen()
    repo.write("build/page.txt", BAD)
    repo.redfirst("waive", "too-long", "--reason", "Meant")
    assert [each["defect"] for each in repo.enforce().report["problems"]] == ["other"]


def test_where_no_two_builds_are_alike_a_removed_gate_judges_only_what_it_held_for(repo):
    test = """
    import os
    def test_{name}(gate):
        check = lambda path: assert_within(path.read_text().count("x"), at_most={limit})
        gate("too-long", check, built("{page}").read_bytes() + os.urandom(8).hex().encode())
    """
    repo.write("build/essay.txt", "x" * 12)
    repo.tests(CHECKS + test.format(name="lax", limit=15, page="essay"), "test_lax.py")
    strict = repo.tests(CHECKS + test.format(name="strict", limit=5, page="page"))
    repo.git("add", "--force", "build")
    repo.branch()
    strict.unlink()
    assert_quiet(repo.enforce())
    repo.write("build/page.txt", BAD)
    assert_weakened(repo.enforce(), "test_strict", "8 (at most 5)")
