"""Markdown, annotations and the step summary, from reports that are made up."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pytest_redfirst.errors import RedfirstError
from pytest_redfirst.report import github, markdown
from pytest_redfirst.text import inert, one_line
from pytest_redfirst.verdicts.results import unobserved

PIECES = [
    *("<script>", "</pre>", "</details>", "<!--", "&amp;", '"', "'", "|", "\\", "`", "```", "*", "_", "~~"),
    *("[a](b)", "![a](b)", "# ", "- ", "\n", "\n\n", "\r", "::error::", "##[error]", "%0A", "\x1b[31m"),
    *("$", ",", ":", " ", "a", "é", "\udc80"),
]
hostile = st.lists(st.sampled_from(PIECES), max_size=8).map(lambda pieces: f"A{''.join(pieces)}Z")


def gate(text="plain", proof="blind", artifacts=1):
    result = {**unobserved(text), "outcome": "green", "cause": "", "name": text, "role": "rejected"}
    case = {**unobserved(text), "id": text, "candidate": "failed", "path": text, "sha256": ""}
    return {
        **dict.fromkeys(("id", "defect", "message", "advice"), text),
        "faces": "files",
        "file": "tests/test_a,b.py",
        "line": 7,
        "proof": proof,
        "candidate": "not-run",
        "artifacts": [result] * artifacts,
        "cases": [case],
        "never_red": [text],
        "hidden": None,
    }


def report(text="plain", **changes):
    defect = {
        **dict.fromkeys(("name", "description", "advice"), text),
        "taste": False,
        "rejections": 2,
        "tripped": True,
        "stage": "needs-gate",
        "recommendation": "stop",
        "uncaught": [text],
        "ran": True,
        "asks": True,
        "validations": [
            {**dict.fromkeys(("judge", "date", "reason"), text), "result": "fail", "counts": True}
        ],
        "artifacts": [{"name": text, "role": "rejected", "reason": text}],
    }
    return {
        "format": 1,
        "ok": False,
        "strict": True,
        "base": text,
        "changed": None,
        "hidden": None,
        "notices": [{"kind": "waiver", "defect": text, "message": text}],
        "problems": [{"kind": "weakened", "defect": text, "message": text, "advice": text}],
        "gates": [gate(text)],
        "defects": [defect],
        **changes,
    }


class Page(HTMLParser):
    """Markdown as a browser gets it."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(source))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


def annotations(report, root):
    lines = []
    github.publish(report, root, lines.append)
    return lines


@given(hostile)
def test_no_text_changes_the_structure_of_the_markdown_and_all_of_it_can_be_read(text):
    source = markdown.render(report(text))
    page, plain = Page(source), Page(markdown.render(report()))
    assert page.tags == plain.tags
    assert one_line(text) in page.texts
    assert any(inert(text) in each for each in page.texts)
    assert b"\x1b" not in source.encode()


def test_addresses_and_mentions_are_not_left_for_github_to_link():
    source = markdown.render(
        report(notices=[{"kind": "waiver", "defect": "", "message": "@a http://b www.c"}])
    )
    assert r"\@a http\://b www\.c" in source


def test_notices_come_first_then_failures_then_the_rest():
    source = markdown.render(report(gates=[gate("sound", "proven"), gate("unsound")]))
    assert re.findall("(?m)^### (.*)", source)[:3] == ["For the reviewer", "Failures", "Gates"]
    assert source.index("| unsound |") < source.index("| sound |")


@given(hostile)
def test_no_text_ends_an_annotation_or_starts_another(tmp_path_factory, text):
    lines = annotations(report(text), tmp_path_factory.getbasetemp())
    assert len(lines) == 3
    for line in lines:
        assert re.fullmatch(r"::(error|warning) (file=[^,:]+,line=7,)?title=[^,:]+::A.*Z", line)
        assert not re.search(r"[\r\x1b]|##\[|%(?!25|0A|3A|2C)", line.encode().decode())


def test_an_annotation_names_the_line_and_the_path_from_the_top_of_the_repository(tmp_path):
    (tmp_path / ".git").mkdir()
    lines = annotations(report(notices=[], problems=[], gates=[gate("5%\nmore")]), tmp_path / "app")
    assert lines[0].startswith(
        "::error file=app/tests/test_a%2Cb.py,line=7,title=redfirst blind%3A 5%25 more::5%25%0Amore"
    )


def test_the_tenth_annotation_counts_the_rest(tmp_path):
    lines = annotations(report(notices=[], problems=[], gates=[gate(str(n)) for n in range(25)]), tmp_path)
    assert len(lines) == 10
    assert "16 more" in lines[-1]


def test_the_summary_is_added_to_what_is_there_and_fits_in_a_mebibyte(tmp_path, monkeypatch):
    summary = tmp_path / "summary.md"
    summary.write_bytes(b"x" * 500_000)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    annotations(report(gates=[gate("é" * 200 + str(n), artifacts=60) for n in range(30)]), tmp_path)
    text = summary.read_text(encoding="utf-8")
    assert 1_000_000 < summary.stat().st_size <= 1024 * 1024
    assert text.startswith("x" * 500_000 + "\n## ")
    assert "Cut short" in text
    assert text.count("<details") == text.count("</details>")


def test_a_summary_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "no" / "summary.md"))
    with pytest.raises(RedfirstError, match=r"summary\.md cannot be written"):
        annotations(report(), tmp_path)
