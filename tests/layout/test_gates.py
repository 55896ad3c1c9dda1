"""The layout checkers in a gate, through a real run."""

from .pdfs import pdf, text

BODY = text(20, 250, "The quarter in figures")
MARKUP = "<img src=x onerror=go> [a] `b`"


def test_a_red_must_be_at_the_place_and_the_text_of_a_page_stays_text(project, tmp_path):
    project.tests(
        """
        from pytest_redfirst import layout

        @red_first("tiny", candidate="deck.pdf")
        def test_legible(artifact):
            layout.assert_legible(artifact)
        """
    )
    rejected, report = tmp_path / "old.pdf", tmp_path / "report.html"
    rejected.write_bytes(pdf(BODY + text(20, 60, MARKUP, 4)))
    project.write("deck.pdf", pdf(BODY))
    project.redfirst("reject", "tiny", rejected, "--reason", "Too small", "--where", "20,50,60,20")
    assert project.pytest(f"--redfirst-html={report}").verdicts == [("proven", "passed")]
    page = report.read_text(encoding="utf-8")
    assert "&lt;img src=x" in page
    assert "<img src=x" not in page
    rejected.write_bytes(pdf(BODY + text(20, 60, "Terms", 4) + text(300, 200, "Source", 6)))
    project.redfirst("reject", "tiny", rejected, "--reason", "Too small", "--where", "300,190,30,12")
    project.pytest().result.stdout.fnmatch_lines(["*no finding touches 300,190,30,12*"])
