import pytest

from pytest_redfirst import progress

GATES = """
    def size(path): assert_within(len(path.read_text("utf-8")), at_most=10, name="длина", unit="chars")

    @red_first("too-long", candidate="page.txt")
    def test_size(artifact): size(artifact)

    @red_first("too-long", candidate="page.txt")
    def test_loose(artifact): assert_within(len(artifact.read_text()), at_most=50, name="length")
"""


@pytest.fixture(autouse=True)
def corpus(project):
    project.drop("too-long", "rejected", essay="x" * 25)
    project.write("tests/redfirst/too-long/rejected/essay.txt.record.yaml", "reason: Nobody read it")
    project.drop("too-long", "accepted", note="x" * 5)
    project.drop("ungated", "rejected", old="x")
    project.write("page.txt", "x" * 9)
    project.tests(GATES)


def section(run):
    lines = run.result.outlines
    start = next(number for number, line in enumerate(lines) if line.strip("= ") == "redfirst")
    return lines[
        start + 1 : next(n for n, line in enumerate(lines) if n > start and line.startswith("redfirst: ")) + 1
    ]


def test_one_look_shows_margins_what_is_wrong_and_what_to_type(project):
    assert section(project.pytest("--redfirst-report")) == [
        "ungated (1 rejection): needs-gate",
        "  No gate of this defect ran.",
        "  Next: Run its gate or, if it has none, have one written:",
        "    redfirst suggest ungated",
        "",
        "too-long (1 rejection)",
        "  proven tests/test_gate.py::test_size",
        "    rejected  essay.txt  red     2.5x limit   длина 25 chars (at most 10 chars)",
        "    accepted  note.txt   green   0.50x limit  длина 5 chars (at most 10 chars)",
        "    candidate page.txt   passed  0.90x limit  длина 9 chars (at most 10 chars)",
        "  BLIND tests/test_gate.py::test_loose",
        "    rejected  essay.txt  GREEN   0.50x limit  length 25 (at most 50)",
        "              rejected because: Nobody read it",
        "    accepted  note.txt   green   0.10x limit  length 5 (at most 50)",
        "    candidate page.txt   not run",
        "    The gate passes a rejected artifact, so its green would prove nothing.",
        "    Next: Make the check fail on it: measure the defect itself, or tighten the",
        "    limit.",
        "",
        "redfirst: 2 gates: 1 proven, 1 blind",
    ]


def test_it_fits_80_columns_on_a_console_without_cyrillic(project, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    project.drop("too-long", "rejected", **{"очень длинное имя " * 3: "x" * 99})
    lines = section(project.pytest("--redfirst-report", apart=True))
    assert max(map(len, lines)) <= 80
    assert "<U+0434><U+043B>" in "".join(lines)
    assert not any("\\" in line for line in lines)


def test_a_large_corpus_shows_what_is_wrong_and_the_thinnest_margins(project):
    project.drop("too-long", "rejected", **{f"n{size}": "x" * size for size in range(10, 200)})
    text = " ".join(" ".join(section(project.pytest("--redfirst-report", "-k", "size"))).split())
    assert "n10.txt GREEN" in text
    assert "n11.txt red" in text
    assert "183 more red" in text


def test_without_the_flag_there_is_one_line(project):
    lines = project.pytest("-k", "size", "-q").result.outlines
    assert [line for line in lines if "redfirst" in line] == ["redfirst: 1 gate: 1 proven"]


def test_the_json_has_what_the_contract_promises(project):
    report = project.pytest("-k", "loose").report
    [gate], artifact = report["gates"], report["gates"][0]["artifacts"][1]
    assert (report["format"], report["ok"]) == (1, False)
    assert (gate["id"], gate["defect"]) == ("tests/test_gate.py::test_loose", "too-long")
    assert [artifact[key] for key in ("name", "role", "outcome", "message")] == [
        "essay.txt",
        "rejected",
        "green",
        "",
    ]
    assert artifact["measurements"][0].items() >= {"name": "length", "value": 25, "limit": 50}.items()
    expected = {
        "name": "too-long",
        "rejections": 1,
        "tripped": False,
        "stage": "needs-gate",
        "recommendation": "continue",
    }
    assert report["defects"][0].items() >= expected.items()


def test_a_report_that_cannot_be_written_fails_the_run(project):
    run = project.pytest("-k", "size", "--redfirst-json=page.txt/report.json")
    assert (run.code, "cannot be written" in run.text) == (1, True)


def test_a_long_proof_shows_progress(project, monkeypatch):
    monkeypatch.setattr(progress, "FIRST_AFTER", 0)
    assert "proving tests/test_gate.py::test_size: 1 of 2 artifacts" in project.pytest().output


def test_a_picture_is_drawn_for_a_failed_candidate_and_never_for_a_proof(project):
    project.tests("""
        from pytest_redfirst.measurement import Finding, judge
        class Picture:
            def save(self, file, kind): file.write(b"picture")
        def check(path):
            def draw():
                print(len(path.read_text()), file=open("drawn", "a"))
                return Picture()
            judge("Too long", [], [Finding("here")] * (len(path.read_text()) > 5), draw=draw)
        @red_first("too-long", candidate="page.txt")
        def test_marker(artifact): check(artifact)
        def test_call(gate): gate("too-long", check, "page.txt")
        def test_plain(pytestconfig): check(pytestconfig.rootpath / "page.txt")
    """)
    run = project.pytest()
    assert (project.root / "drawn").read_text().split() == ["9"] * 3
    pictures = list(project.root.glob(".redfirst/pictures/*.png"))
    assert [picture.read_bytes() for picture in pictures] == [b"picture"] * 3
    assert all(picture.name in run.output for picture in pictures)
