"""What a proof leaves behind, and what other hooks make of a failed one."""

import pytest

MARKER = '@red_first("typo", candidate="build/page.txt")'
WARNS_ONCE = """
    seen = set()
    def check(path):
        new = {"teh"} & set(path.read_text().split()) - seen
        seen.update(new)
        assert not new
"""
USES_UP = """
    typos = iter(["teh", "recieve", "adress"])
    def check(path):
        for typo in typos:
            assert typo not in path.read_text()
"""
STYLES = {
    "marker": f"{MARKER}\n    def test_it(artifact, tmp_path): check(artifact)",
    "gate": "def test_it(gate): gate('typo', check, 'build/page.txt')",
    "cases": f"""{MARKER}
    @pytest.mark.parametrize("looks", [True, False])
    def test_it(artifact, looks): looks and check(artifact)""",
    "together": """@red_first("typo", candidate="build/page.txt", together=True)
    class TestPage:
        def test_spelling(self, artifact): check(artifact)
        def test_exists(self, artifact): assert artifact.exists()
        @pytest.mark.skip
        def test_later(self, artifact): pass""",
}


@pytest.fixture(autouse=True)
def corpus(project):
    project.drop("typo", "rejected", first="teh end")
    project.write("build/page.txt", "the end")


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("check", "accepted"), [(WARNS_ONCE, True), (WARNS_ONCE, False), (USES_UP, False)])
def test_a_gate_that_its_own_proof_has_blinded_passes_nothing(project, style, check, accepted):
    if accepted:
        project.drop("typo", "accepted", good="a good end")
    project.write("build/page.txt", "teh start")
    project.tests(f"{check}\n    {STYLES[style]}")
    run = project.pytest()
    assert (run.verdicts, run.code) == ([("broken", "not-run")], 1)
    assert "passed" not in run.outcomes
    assert "remembers" in run.text
    assert "first.txt" in run.text


def test_tests_that_hand_their_work_on_within_a_class_are_still_one_sound_gate(project):
    project.drop("typo", "accepted", good="a good end")
    project.tests("""
        @red_first("typo", candidate="build/page.txt", together=True)
        class TestPage:
            def test_reads(self, artifact): TestPage.text = artifact.read_text()
            def test_spelling(self, artifact): assert "teh" not in self.text
            def test_more_spelling(self, artifact): assert "recieve" not in self.text
    """)
    run = project.pytest()
    assert (run.verdicts, run.outcomes) == ([("proven", "passed")], {"passed": 3})


def test_a_test_that_cannot_take_the_same_artifact_twice_is_not_blind(project):
    project.drop("typo", "accepted", good="a good end")
    project.tests(f"""
        from pathlib import Path
        {MARKER}
        def test_it(artifact):
            Path(artifact.read_text()).mkdir()
            assert "teh" not in artifact.read_text()
    """)
    assert project.pytest().verdicts == [("proven", "passed")]


def test_a_hook_that_follows_results_hears_of_a_failed_proof(project):
    project.write(
        "conftest.py",
        """
        import pytest
        failed = set()
        def pytest_runtest_makereport(item, call):
            if call.excinfo:
                failed.add(item.name)
                if "browser" in item.funcargs:
                    item.funcargs["browser"].screenshot()
        def pytest_runtest_setup(item):
            if "test_it" in failed:
                pytest.skip("needs test_it")
        """,
    )
    project.tests(f"{MARKER}\ndef test_it(artifact): pass\ndef test_later(): pass")
    assert project.pytest().outcomes == {"failed": 1, "skipped": 1}


def test_a_fixture_that_is_missing_is_named(project):
    project.tests(f"{MARKER}\ndef test_it(artifact, browsre): pass")
    run = project.pytest()
    assert run.verdicts == [("broken", "not-run")]
    assert "first.txt: fixture 'browsre' not found" in run.text


def test_selecting_a_defect_that_is_not_on_record_offers_the_near_name(project):
    project.tests(f"{MARKER}\ndef test_it(artifact): pass")
    run = project.pytest("--redfirst-defect=tpyo")
    assert run.code == pytest.ExitCode.USAGE_ERROR
    assert "Did you mean typo?" in run.text


def test_each_assertion_that_was_red_is_tried_again(project):
    project.drop("typo", "rejected", earlier="an adress")
    project.write("build/page.txt", "teh start")
    project.tests(f"""{WARNS_ONCE}
    {MARKER}
    def test_it(artifact):
        assert "adress" not in artifact.read_text()
        check(artifact)
    """)
    run = project.pytest()
    assert run.verdicts == [("broken", "not-run")]
    assert "was red on first.txt" in run.text


@pytest.mark.parametrize("style", ["marker", "gate"])
def test_one_artifacts_warning_filter_does_not_make_the_next_red(project, style):
    project.drop("typo", "rejected", second="recieve")
    test = STYLES[style].replace('txt")', 'txt", raises=UserWarning)')
    project.tests(f"""
    import warnings
    def check(path):
        warnings.warn("harmless")
        warnings.simplefilter("error")
        if "teh" in path.read_text():
            warnings.warn("typo")
    {test.replace("gate('", "gate.using(raises=UserWarning)('")}""")
    assert project.pytest("-W", "default").verdicts == [("blind", "not-run")]


@pytest.mark.parametrize("style", ["marker", "gate"])
def test_a_body_that_an_expected_red_cut_short_harms_no_later_test(project, style):
    test = STYLES[style]
    project.tests(f"""
    import gc, os
    def check(path):
        before, file = os.getcwd(), open(path)
        os.chdir(path.parent)
        assert "teh" not in file.read()
        file.close()
        os.chdir(before)
    {test}
    def test_later():
        gc.collect()
        assert os.path.exists("pytest.ini")
    """)
    run = project.pytest("-W", "error", apart=True)
    assert (run.code, run.outcomes) == (0, {"passed": 2})


def test_each_artifact_has_its_own_faulthandler_timeout(project):
    project.drop("typo", "rejected", second="teh")
    project.write(
        "conftest.py",
        """
        import faulthandler
        timers = []
        faulthandler.dump_traceback_later = lambda *_, **__: timers.append(None)
        """,
    )
    project.tests(f"""
        import conftest
        seen = set()
        {MARKER}
        def test_it(artifact):
            if len(conftest.timers) in seen:
                raise RuntimeError("under the timer of the run before")
            seen.add(len(conftest.timers))
            assert "teh" not in artifact.read_text()
    """)
    assert project.pytest("-o", "faulthandler_timeout=60", apart=True).verdicts == [("proven", "passed")]
