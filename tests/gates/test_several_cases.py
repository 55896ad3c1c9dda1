import pytest

WORDS = """
    @pytest.mark.parametrize("word", ["teh", "recieve", "unused"])
    @red_first("typo", candidate="build/page.txt")
    def test_it(artifact, word): assert word not in artifact.read_text()
"""
TOGETHER = """
    @red_first("typo", candidate="build/page.txt", together={})
    class TestPage:
        def test_teh(self, artifact): assert "teh" not in artifact.read_text()
        def test_no_artifact(self): pass
        class TestNested:
            def test_recieve(self, artifact): assert "recieve" not in artifact.read_text()
"""


@pytest.fixture(autouse=True)
def corpus(project):
    project.drop("typo", "rejected", **{"home-1": "teh", "about-1": "recieve"})
    project.write("build/page.txt", "fine")


def test_cases_that_share_a_candidate_are_one_gate(project):
    project.tests(WORDS)
    run = project.pytest("--redfirst-strict")
    assert (run.verdicts, run.outcomes, run.code) == ([("proven", "passed")], {"passed": 3}, 0)
    assert run.gates[0]["id"] == "tests/test_gate.py::test_it"
    assert run.gates[0]["never_red"] == ["tests/test_gate.py::test_it[unused]"]


@pytest.mark.parametrize(
    "selection",
    [
        ["-k", "unused"],
        ["tests/test_gate.py::test_it[unused]"],
        ["--deselect", "tests/test_gate.py::test_it[teh]"],
    ],
)
def test_no_selection_fails_a_sound_gate_or_passes_a_blind_one(project, selection):
    project.tests(WORDS)
    assert project.pytest(*selection).verdicts == [("proven", "passed")]
    project.drop("typo", "rejected", new="wierd")
    run = project.pytest(*selection)
    assert run.verdicts == [("blind", "not-run")]
    assert "passed" not in run.outcomes


def test_last_failed_borrows_the_cases_that_passed(project):
    project.tests(WORDS)
    project.write("build/page.txt", "unused")
    assert project.pytest().outcomes == {"passed": 2, "failed": 1}
    project.write("build/page.txt", "fine")
    run = project.pytest("--lf")
    assert (run.verdicts, run.outcomes["passed"]) == ([("proven", "passed")], 1)


def test_a_deselected_case_is_borrowed_only_for_what_is_not_yet_caught(project):
    project.tests(WORDS.replace("assert word", "print(word, file=open('log', 'a')); assert word"))
    project.pytest("-k", "teh or recieve")
    assert "unused" not in (project.root / "log").read_text()


def test_a_case_that_fails_an_accepted_artifact_lends_no_red(project):
    project.drop("typo", "accepted", quote="they wrote recieve")
    project.tests(WORDS)
    assert project.pytest().verdicts == [("too-strict", "not-run")]
    assert project.pytest("-k", "teh").verdicts == [("blind", "not-run")]


def test_a_case_keyed_on_the_name_lends_no_red(project):
    project.tests("""
        @pytest.mark.parametrize("keyed", [False, True])
        @red_first("typo", candidate="build/page.txt")
        def test_it(artifact, keyed): assert not keyed or artifact.name == "page.txt"
    """)
    assert project.pytest().outcomes == {"failed": 2}
    assert project.pytest("-k", "False").verdicts == [("broken", "not-run")]


@pytest.mark.parametrize(
    ("skipped", "outcomes"), [("unused", {"passed": 2, "skipped": 1}), ("teh", {"failed": 2, "skipped": 1})]
)
@pytest.mark.parametrize("by_mark", [True, False])
def test_a_skipped_case_abstains(project, skipped, outcomes, by_mark):
    marked = WORDS.replace(f'"{skipped}"', f'pytest.param("{skipped}", marks=pytest.mark.skip)')
    project.tests(
        marked if by_mark else WORDS.replace("assert", f"word == '{skipped}' and pytest.skip(); assert")
    )
    assert project.pytest().outcomes == outcomes


def test_a_glob_makes_a_gate_of_each_file(project):
    project.write("build/Brand[wght] é.txt", "teh start")
    project.write("build/.DS_Store", "")
    project.tests(WORDS.replace("page.txt", "*"))
    run = project.pytest()
    assert run.verdicts == [("proven", "failed"), ("proven", "passed")]
    assert run.outcomes == {"passed": 5, "failed": 1}


def test_a_name_with_brackets_is_not_a_glob(project):
    project.write("build/Brand[wght].txt", "fine")
    project.tests(WORDS.replace("page.txt", "Brand[wght].txt"))
    assert project.pytest().verdicts == [("proven", "passed")]


@pytest.mark.parametrize("scope", ["function", "session"])
def test_a_fixture_may_build_the_candidate(project, scope):
    project.tests(f"""
        @pytest.fixture(autouse=True, scope="{scope}")
        def build(): open("build/new.out", "w").close()
        @red_first("typo", candidate="build/*.out", load=lambda path: path.read_text())
        def test_it(artifact): assert artifact == ""
    """)
    assert project.pytest().verdicts == [("proven", "passed")]


def test_cases_with_different_candidates_are_separate_gates(project):
    project.tests("""
        @pytest.fixture
        def text(word): return word + "!"
        @pytest.mark.parametrize("word", ["teh", "recieve"])
        @red_first("typo", fixture="text", load=lambda path: path.read_text())
        def test_it(text, word): assert text != word
    """)
    assert project.pytest().verdicts == [("blind", "not-run")] * 2


@pytest.mark.parametrize("candidate", ["build/page.txt", "build/{page}.txt"])
def test_only_narrows_each_case_and_leaves_the_rest_ordinary(project, candidate):
    for page in ("home", "about", "shop"):
        project.write(f"build/{page}.txt", "fine")
    project.tests(f"""
        @pytest.mark.parametrize(("page", "word"), [("home", "teh"), ("about", "recieve"), ("shop", "x")])
        @red_first("typo", candidate="{candidate}", only="{{page}}-*")
        def test_it(artifact, page, word): assert word not in artifact.read_text()
    """)
    run = project.pytest("--redfirst-strict")
    assert (run.code, run.outcomes) == (0, {"passed": 3})
    assert sum(len(gate["artifacts"]) for gate in run.gates) == 2
    run = project.pytest("-k", "shop")
    assert (run.code, run.gates) == (0, [])


def test_a_marker_on_a_class_makes_each_test_a_gate(project):
    project.tests(TOGETHER.format(False))
    assert [gate["proof"] for gate in project.pytest().gates] == ["blind", "broken", "blind"]


@pytest.mark.parametrize("selection", ["tests", "tests/test_gate.py::TestPage::test_no_artifact"])
def test_together_they_are_one(project, selection):
    project.tests(TOGETHER.format(True))
    run = project.pytest(selection, "--redfirst-report")
    assert (run.code, run.verdicts) == (0, [("proven", "passed")])
    assert run.gates[0]["id"] == "tests/test_gate.py::TestPage"
    assert "never red: test_no_artifact" in run.text


def test_a_module_is_one_gate_and_its_state_does_not_pass_between_artifacts(project):
    project.tests("""
        pytestmark = red_first("typo", candidate="build/page.txt", together=True)
        @pytest.fixture(scope="module")
        def seen(): return set()
        def test_teh(artifact, seen):
            seen.add(artifact.read_text().strip())
            assert "teh" not in seen
        class TestMore:
            def test_recieve(self, artifact, seen):
                seen.add(artifact.read_text().strip())
                assert "recieve" not in seen
    """)
    run = project.pytest()
    assert (run.verdicts, run.outcomes) == ([("proven", "passed")], {"passed": 2})
    assert [len(artifact["red_cases"]) for artifact in run.gates[0]["artifacts"]] == [1, 1]


def test_stacked_markers_are_separate_gates(project):
    project.drop("shouting", "rejected", loud="FINE")
    stacked = """
        @red_first("shouting")
        @red_first("typo", candidate="build/page.txt")
        def test_it(artifact): assert artifact.read_text(){} == "fine"
    """
    project.tests(stacked.format(""))
    assert project.pytest().verdicts == [("proven", "passed")] * 2
    project.tests(stacked.format(".lower()"))
    run = project.pytest()
    assert {gate["defect"]: gate["proof"] for gate in run.gates} == {"shouting": "blind", "typo": "proven"}
    assert run.outcomes == {"failed": 1}


def test_one_defects_gates_can_be_selected(project):
    project.tests(WORDS + "\n    @red_first('other')\n    def test_other(): pass")
    assert project.pytest("--redfirst-defect=TYPO").outcomes == {"passed": 3, "deselected": 1}
