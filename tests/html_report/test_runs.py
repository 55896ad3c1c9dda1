"""The page as a run of pytest writes it."""

import pytest
from PIL import Image

from .reports import Page, encoded

CONFTEST = """
    from PIL import Image
    from pytest_redfirst.report.previews import Preview

    def pytest_redfirst_preview(subject):
        if subject.path.suffix == ".colour":
            colour = subject.path.read_text()
            swatch = Image.new("RGB", (9, 9), colour)
            return Preview(picture=swatch, caption=f"The {subject.role} is {colour}")
"""
SHORT = """
    @red_first("long", candidate="today.txt")
    def test_short(artifact):
        assert_within(len(artifact.read_text()), at_most=5, name="length")
"""


def written(project, *arguments, **options):
    run = project.pytest("--redfirst-html=out/report.html", *arguments, **options)
    assert run.code == 0, run.output
    return Page((project.root / "out" / "report.html").read_text(encoding="utf-8"))


@pytest.mark.parametrize("workers", [0, 1])
def test_a_conftest_adds_a_kind_of_artifact(project, workers):
    project.write("tests/conftest.py", CONFTEST)
    project.write("tests/redfirst/garish/rejected/first.colour", "red")
    project.write("today.colour", "blue")
    project.tests("""
        @red_first("garish", candidate="today.colour")
        def test_calm(artifact):
            assert "red" not in artifact.read_text()
    """)
    page = written(project, f"-n{workers}", plugins=["xdist"])
    assert [picture.getpixel((0, 0)) for picture in page.pictures] == [(255, 0, 0), (0, 0, 255)]
    assert "The rejected is red" in page.text
    assert "The candidate is blue" in page.text


def test_a_candidate_that_lived_in_memory_is_pictured(project):
    project.write("tests/redfirst/dark/rejected/a.png", encoded(Image.new("RGB", (9, 9))))
    project.tests("""
        from PIL import Image

        def is_light(path):
            with Image.open(path) as image:
                return image.getbbox() is not None

        def test_light(gate):
            gate("dark", is_light, Image.new("RGB", (9, 9), "white"))
    """)
    colours = [picture.getpixel((0, 0)) for picture in written(project).pictures]
    assert colours == [(0, 0, 0), (255, 255, 255)] * 2  # Side by side, and then in their cards.


def test_old_code_is_a_diff_from_todays(project):
    project.write("rule.py", "DAYS = 30\n")
    project.redfirst("reject", "expires", "--code", "rule.py", "--reason", "It gave way")
    project.write("rule.py", "DAYS = 200\n")
    project.write("pytest.ini", "[pytest]\npythonpath = .\n")
    project.tests("""
        import rule

        @red_first("expires")
        def test_days():
            assert rule.DAYS > 100
    """)
    assert "-DAYS = 200 +DAYS = 30" in written(project, apart=True).text


def test_of_a_hidden_corpus_only_counts_are_shown(project):
    project.drop("long", "rejected", known="far too long")
    project.write("held/long/rejected/secret.txt", "secret" * 1234)
    project.write("today.txt", "ok")
    project.tests(SHORT)
    page = written(project, "--redfirst-hidden=held")
    assert "1 of 1 rejected caught" in page.text
    assert "length 12 (at most 5)" in page.text
    assert "secret" not in page.source
    assert "7404" not in page.source
