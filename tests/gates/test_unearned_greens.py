"""Each of these gates would pass its candidate, and none has earned it."""

import pytest

MARKER = '@red_first("typo", candidate="build/page.txt")'


@pytest.fixture(autouse=True)
def corpus(project):
    project.drop("typo", "rejected", first="teh end")
    project.write("build/page.txt", "the end")
    project.write("build/page.ok", "")


def refused(run, proof, *words):
    assert run.verdicts == [(proof, "not-run")]
    assert (run.code, run.report["ok"], run.outcomes) == (1, False, {"failed": 1})
    assert "Next:" in run.text
    for word in words:
        assert word in run.text


def test_a_sound_gate_is_proven_and_passes(project):
    project.tests(f"{MARKER}\ndef test_it(artifact): assert 'teh' not in artifact.read_text()")
    run = project.pytest()
    assert run.verdicts == [("proven", "passed")]
    assert (run.code, run.report["ok"], run.outcomes) == (0, True, {"passed": 1})
    assert "redfirst: 1 gate: 1 proven" in run.output


@pytest.mark.parametrize(
    ("body", "proof", "words"),
    [
        ("assert artifact.exists()", "blind", "first.txt: green"),
        ("assert_within(len(artifact.read_text()), at_most=9, name='size')", "blind", "size 7 (at most 9)"),
        ("assert 'rejected' not in str(artifact)", "blind", "measure the defect itself"),
        ("assert 'first' not in artifact.name", "blind", "passes a rejected artifact"),
        ("assert artifact.name == 'page.txt'", "broken", "neutral name"),
        ("assert artifact.parent.name == 'build'", "broken", "neutral name"),
        ("assert artifact.with_suffix('.ok').exists()", "broken", "neighbouring files"),
        ("{'the end': 1}[artifact.read_text()]", "broken", "KeyError: 'teh end'"),
        ("'teh' in artifact.read_text() and pytest.skip('no')", "broken", "skip is not red"),
        ("'teh' in artifact.read_text() and pytest.xfail('no')", "broken", "pytest.xfail() was called"),
        ("'teh' in artifact.read_text() and __import__('sys').exit(1)", "broken", "SystemExit"),
        ("assert_within(float('nan'), at_most=1)", "broken", "NaN"),
        ("assert_within(1)", "broken", "could never fail"),
    ],
)
@pytest.mark.parametrize("mark", ["", "@pytest.mark.xfail"])
def test_a_gate_that_does_not_fail_by_its_own_assertion_on_the_content(project, body, proof, words, mark):
    project.tests(f"{mark}\n{MARKER}\ndef test_it(artifact): {body}")
    refused(project.pytest(), proof, words)


def test_the_candidate_is_not_run_after_a_failed_proof(project):
    project.tests(f"{MARKER}\ndef test_it(artifact): artifact.with_name('ran').touch()")
    refused(project.pytest(), "blind")
    assert not (project.root / "build/ran").exists()


def test_a_gate_that_fails_on_an_accepted_artifact_is_too_strict(project):
    project.drop("typo", "accepted", good="a good end")
    project.tests(f"{MARKER}\ndef test_it(artifact): assert artifact.read_text() == 'the end'")
    refused(project.pytest(), "too-strict", "good.txt", "redfirst retire typo good.txt")


def test_a_red_for_another_reason_is_broken(project):
    project.tests("""
        @red_first("typo", candidate="build/page.txt", match="misspelt")
        def test_it(artifact): assert artifact.read_text() == "the end", "wrong length"
    """)
    refused(project.pytest(), "broken", "another reason", "does not match 'misspelt'")


@pytest.mark.parametrize(
    ("where", "proof"), [("e", "proven"), ("xy", "broken"), ("0,0,6,6", "proven"), ("0,0,5,5", "broken")]
)
def test_findings_must_touch_the_recorded_place(project, where, proof):
    project.write("tests/redfirst/typo/rejected/first.txt.record.yaml", f"where: {where}")
    project.tests(f"""
        from pytest_redfirst.measurement import Finding, judge
        {MARKER}
        def test_it(artifact):
            judge("", [], [Finding("typo", "eh", (5, 5, 2, 2))] if "teh" in artifact.read_text() else [])
    """)
    assert project.pytest().gates[0]["proof"] == proof


def test_raises_makes_an_exception_red_but_never_one_of_ours(project):
    project.tests("""
        @red_first("typo", candidate="build/page.txt", raises=KeyError)
        def test_key(artifact): {"the end": 1}[artifact.read_text()]

        @red_first("typo", candidate="build/page.txt", raises=ValueError)
        def test_unmeasurable(artifact):
            assert_within(float("nan") if "teh" in artifact.read_text() else 0, at_most=1)
    """)
    assert project.pytest().verdicts == [("proven", "passed"), ("broken", "not-run")]


@pytest.mark.parametrize(
    ("function", "proof"),
    [("parse", "broken"), ("assert_spelt", "proven"), ("expect", "proven")],
)
def test_a_librarys_own_assert_is_not_red_but_its_helpers_are(project, function, proof):
    project.write(
        "venv/site-packages/library.py",
        """
        def parse(text): assert "teh" not in text
        def assert_spelt(text): parse(text)
        def expect(text):
            __tracebackhide__ = True
            parse(text)
        """,
    )
    project.tests(
        f"import library\n{MARKER}\ndef test_it(artifact): library.{function}(artifact.read_text())"
    )
    assert project.pytest("-o", "pythonpath=venv/site-packages").gates[0]["proof"] == proof


def test_the_projects_own_package_may_assert_even_when_installed(project):
    for folder in ("venv/site-packages", "src"):
        project.write(f"{folder}/shop/__init__.py", 'def parse(text): assert "teh" not in text')
    project.tests(f"import shop\n{MARKER}\ndef test_it(artifact): shop.parse(artifact.read_text())")
    assert project.pytest("-o", "pythonpath=venv/site-packages").verdicts == [("proven", "passed")]


@pytest.mark.parametrize(
    "use",
    ["def test_it(checked): pass", "def test_it(artifact, request): request.getfixturevalue('checked')"],
)
def test_an_assertion_in_a_fixture_is_not_red(project, use):
    project.tests(f"""
        @pytest.fixture
        def checked(artifact): assert "teh" not in artifact.read_text()
        {MARKER}
        {use}
    """)
    refused(project.pytest(), "broken", "fixture")


def test_a_group_is_red_only_if_all_of_it_is(project):
    project.tests(f"""
        def fail(artifact, *errors):
            if "teh" in artifact.read_text(): raise ExceptionGroup("many", errors)
        {MARKER}
        def test_assertions(artifact): fail(artifact, AssertionError(), AssertionError())
        {MARKER}
        def test_mixed(artifact): fail(artifact, AssertionError(), OSError())
    """)
    assert [gate["proof"] for gate in project.pytest().gates] == ["proven", "broken"]


def test_a_misspelt_defect_is_empty_and_offers_the_near_name(project):
    project.tests('@red_first("tpyo", candidate="build/page.txt")\ndef test_it(artifact): pass')
    refused(project.pytest(), "empty", "Did you mean typo?")


@pytest.mark.parametrize(
    ("marker", "arguments", "proof", "words"),
    [
        ('("typo", candidate="build/page.txt")', "", "broken", "never took `artifact`"),
        ('("typo")', "", "empty", "only files on record"),
        ('("typo")', "artifact", "broken", "candidate="),
        ('("typo", candiate="x")', "artifact", "broken", "Did you mean candidate?"),
        ("", "artifact", "broken", "names one defect"),
        ('("../x", candidate="x")', "artifact", "broken", "cannot name a defect"),
        ('("typo", candidate="x", match="(")', "artifact", "broken", "not a regular expression"),
        ('("typo", candidate="x", raises="KeyError")', "artifact", "broken", "exception class"),
        ('("typo", candidate="x", fixture="y")', "artifact", "broken", "not both"),
        ('("typo", fixture="tmp_pth")', "tmp_path", "broken", "Did you mean tmp_path"),
        ('("typo", candidate="x", only="second*")', "artifact", "empty", "There are: first.txt"),
        ('("typo", candidate="x", only="{page}*")', "artifact", "broken", "no parameter"),
    ],
)
def test_a_marker_that_could_prove_nothing_says_why(project, marker, arguments, proof, words):
    project.tests(f"@red_first{marker}\ndef test_it({arguments}): pass")
    refused(project.pytest(), proof, words)


@pytest.mark.parametrize("load", ["", ", load=lambda path: path.read_bytes()"])
def test_a_test_that_expects_text_is_not_proven_by_another_type(project, load):
    project.tests(f"""
        @pytest.fixture
        def page(): return "the end"
        @red_first("typo", fixture="page"{load})
        def test_it(page): assert page == "the end"
    """)
    refused(project.pytest(), "broken", "load=")


def test_a_candidate_that_is_a_rejected_artifact_fails_whatever_the_test_says(project):
    project.write("build/page.txt", "teh end")
    project.tests(f"{MARKER}\ndef test_it(artifact): assert artifact.name == 'page.txt'")
    run = project.pytest()
    assert (run.verdicts, run.outcomes) == ([("proven", "failed")], {"failed": 1})
    assert "same bytes as the rejected first.txt" in run.text


@pytest.mark.parametrize("candidate", ["build/gone.txt", "build/*.gone"])
def test_a_missing_candidate_fails_after_the_proof(project, candidate):
    project.tests(f"""
        @red_first("typo", candidate="{candidate}")
        def test_it(artifact): assert not artifact.exists() or "teh" not in artifact.read_text()
    """)
    run = project.pytest()
    assert (run.verdicts, run.outcomes) == ([("proven", "failed")], {"failed": 1})
    assert f"The candidate {candidate} does not exist" in run.text


@pytest.mark.parametrize("mark", ["xfail()", "xfail(run=False)"])
def test_xfail_excuses_a_candidate(project, mark):
    project.write("build/page.txt", "teh start")
    project.tests(
        f"@pytest.mark.{mark}\n{MARKER}\ndef test_it(artifact): assert 'teh' not in artifact.read_text()"
    )
    run = project.pytest()
    assert (run.verdicts, run.outcomes, run.report["ok"]) == ([("proven", "failed")], {"xfailed": 1}, True)
    assert project.pytest("--redfirst-strict").code == 1


@pytest.mark.parametrize(
    ("mark", "body"),
    [
        ("@pytest.mark.skip", "pass"),
        ("@pytest.mark.skipif(True, reason='')", "pass"),
        ("", "pytest.importorskip('absent')"),
    ],
)
def test_a_gate_skipped_as_a_whole_stays_skipped_until_strict(project, mark, body):
    project.tests(f"{mark}\n{MARKER}\ndef test_it(artifact): {body}")
    run = project.pytest()
    assert (run.verdicts, run.outcomes, run.code) == ([("skipped", "skipped")], {"skipped": 1}, 0)
    assert project.pytest("--redfirst-strict").code == 1


def test_a_cache_keyed_on_the_path_cannot_answer_for_another_artifact(project):
    project.drop("typo", "rejected", second="recieve")
    project.tests(f"""
        import functools
        read = functools.cache(lambda path: path.read_text())
        {MARKER}
        def test_it(artifact): assert "teh" not in read(artifact)
    """)
    refused(project.pytest(), "blind", "second.txt")


def test_a_test_that_damages_its_artifact_leaves_the_corpus_alone(project):
    project.write("tests/redfirst/typo/rejected/site/index.txt", "teh")
    before = project.corpus_files()
    project.tests(f"""
        {MARKER}
        def test_it(artifact):
            (artifact / "index.txt" if artifact.is_dir() else artifact).write_text("")
    """)
    refused(project.pytest(), "blind")
    assert project.corpus_files() == before


def test_a_load_that_spoils_any_text_proves_nothing(project):
    project.tests("""
        @pytest.fixture
        def page(): return "the end"
        @red_first("typo", fixture="page", load=lambda path: path.read_text() + "!")
        def test_it(page): assert page.endswith("end")
    """)
    refused(project.pytest(), "broken", "load=")


def test_a_case_that_is_expected_to_fail_on_everything_lends_no_red(project):
    project.tests("""
        @red_first("typo", candidate="build/page.txt", together=True)
        class TestPage:
            def test_blind(self, artifact): pass
            @pytest.mark.xfail
            def test_to_do(self, artifact): assert False
    """)
    run = project.pytest()
    assert (run.verdicts, "passed" in run.outcomes) == ([("broken", "not-run")], False)


def test_what_one_artifact_did_to_a_fixture_or_an_instance_is_not_the_next_ones_red(project):
    project.drop("typo", "rejected", second="recieve")
    project.tests(f"""
        @pytest.fixture
        def faults(): return []
        class TestPage:
            found = ()
            {MARKER}
            def test_it(self, artifact, faults):
                if "teh" in artifact.read_text():
                    faults.append("teh")
                    self.found = ["teh"]
                assert not faults and not self.found
    """)
    refused(project.pytest(), "blind", "second.txt")


def test_an_assertion_in_a_fixtures_teardown_is_not_red(project):
    project.tests(f"""
        @pytest.fixture
        def checked_later(artifact):
            yield
            assert "teh" not in artifact.read_text()
        {MARKER}
        def test_it(checked_later): pass
    """)
    refused(project.pytest(), "broken", "fixture")


@pytest.mark.parametrize(
    "test",
    [
        '@red_first("typo", candidate="build")\ndef test_it(artifact): check(artifact)',
        'def test_it(gate): gate("typo", check, "build")',
    ],
)
def test_a_rejected_file_does_not_prove_a_gate_on_a_folder(project, test):
    project.write("tests/redfirst/typo/accepted/site/page.txt", "a good end")
    project.tests(f'def check(site): assert (site / "page.txt").exists()\n{test}')
    refused(project.pytest(), "broken", "first.txt is a file", "folder")


def test_pytests_refusal_of_an_async_test_is_not_red(project):
    project.tests(f"{MARKER}\nasync def test_it(artifact): pass")
    refused(project.pytest(), "broken", "async def")
