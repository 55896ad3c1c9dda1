import pytest

SCOPES = ["function", "class", "module", "session"]
SUITE = """
    def log(event):
        with open("log", "a") as file: print(event, file=file)

    @pytest.fixture(scope="{scope}")
    def page():
        log("built")
        yield "fine"
        log("torn down")

    @pytest.fixture(scope="{scope}")
    def words({asked}):
        yield {page}.split()
        log("words done")

    @pytest.fixture(scope="{scope}")
    def first(words): return words[0]

    @pytest.fixture(scope="session")
    def browser(): log("browser")

    class TestAll:
        def test_before(self, first, browser): assert first == "fine"

        @red_first("typo", fixture="page", load=lambda path: path.read_text())
        def test_gate(self, first, browser):
            log(first)
            assert not hasattr(self, "used") and first == "fine"
            self.used = True

        def test_after(self, first, browser): assert first == "fine"
"""


@pytest.fixture(autouse=True)
def corpus(project):
    project.drop("typo", "rejected", a="teh", b="recieve")


@pytest.mark.parametrize("scope", SCOPES)
@pytest.mark.parametrize(
    ("asked", "page"), [("page", "page"), ("request", "request.getfixturevalue('page')")]
)
def test_dependents_are_rebuilt_and_the_real_value_is_built_once(project, scope, asked, page):
    project.drop("typo", "accepted", c="fine too")
    project.tests(SUITE.format(scope=scope, asked=asked, page=page))
    run = project.pytest()
    assert (run.verdicts, run.outcomes) == ([("proven", "passed")], {"passed": 3})
    log = [event.strip() for event in (project.root / "log").read_text().splitlines()]
    built_from = [event for event in log if event in ("fine", "teh", "recieve")]
    assert built_from == ["fine", "teh", "recieve", "teh", "fine"]
    assert log.count("built") == log.count("torn down") == (3 if scope == "function" else 1)
    assert log.count("browser") == 1
    assert log.count("words done") == (7 if scope == "function" else 6)


@pytest.mark.parametrize("scope", SCOPES)
def test_a_parametrized_fixture_gives_a_gate_for_each_value(project, scope):
    project.tests(f"""
        @pytest.fixture(scope="{scope}", params=["fine", "also teh"])
        def page(request): return request.param
        @red_first("typo", fixture="page", load=lambda path: path.read_text())
        def test_it(page): assert page == "fine"
    """)
    assert sorted(project.pytest().verdicts) == [("proven", "failed"), ("proven", "passed")]


def test_a_parameter_can_be_the_candidate(project):
    project.write("page.txt", "fine")
    project.tests("""
        from pathlib import Path
        @pytest.mark.parametrize("path", [Path("page.txt")])
        @red_first("typo", fixture="path")
        def test_it(path): assert path.read_text() == "fine"
    """)
    assert project.pytest().verdicts == [("proven", "passed")]


def test_the_last_test_keeps_its_session_fixtures_for_the_run_on_the_copy(project):
    project.tests("""
        @pytest.fixture(scope="session")
        def browser():
            open("log", "a").write("up ")
            yield
            open("log", "a").write("down")
            raise OSError("would not close")
        @pytest.fixture
        def page(tmp_path):
            (path := tmp_path / "page.txt").write_text("fine")
            yield path
            path.unlink()
        @red_first("typo", fixture="page")
        def test_it(page, browser): assert page.read_text() == "fine"
    """)
    run = project.pytest()
    assert (project.root / "log").read_text() == "up down"
    assert run.outcomes == {"passed": 1, "errors": 1}
    assert project.redfirst("accept", "typo").exit_code == 0
    assert [path.read_text() for path in project.corpus.glob("typo/accepted/page-*.txt")] == ["fine"]


def test_a_wide_fixture_on_artifact_follows_each_tests_candidate(project):
    for name in ("one", "two"):
        project.write(f"{name}.txt", name)
    project.tests("""
        @pytest.fixture(scope="module")
        def text(artifact): return artifact.read_text()
        @red_first("typo", candidate="one.txt")
        def test_one(text): assert text == "one"
        def test_no_gate(text): pass
        @red_first("typo", candidate="two.txt")
        def test_two(text): assert text == "two"
    """)
    run = project.pytest()
    assert (run.verdicts, run.outcomes) == ([("proven", "passed")] * 2, {"passed": 2, "errors": 1})


def test_built_in_fixtures_are_fresh_for_each_artifact(project):
    project.write("page.txt", "fine")
    project.tests("""
        import logging, os
        @red_first("typo", candidate="page.txt", match="content")
        def test_it(artifact, tmp_path, monkeypatch, caplog, capsys):
            assert not (any(tmp_path.iterdir()) or "LEFT" in os.environ or caplog.records)
            assert not capsys.readouterr().out
            (tmp_path / "left").touch(); monkeypatch.setenv("LEFT", "1"); logging.error("left"); print("left")
            assert artifact.read_text() == "fine", "content"
    """)
    assert project.pytest().verdicts == [("proven", "passed")]


def test_a_folder_arrives_with_the_names_inside_it(project):
    project.write("old/css/site.css", "red")
    project.write("site/css/site.css", "blue")
    project.redfirst("reject", "colour", "old", "--reason", "red")
    project.tests("""
        @red_first("colour", candidate="site")
        def test_it(artifact): assert (artifact / "css/site.css").read_text() == "blue"
    """)
    assert project.pytest().verdicts == [("proven", "passed")]


def test_a_hook_of_the_projects_own_runs_for_each_artifact(project):
    project.write("page.txt", "fine")
    project.write("conftest.py", "def pytest_runtest_setup(item): item.module.seen = []")
    project.tests("""
        @red_first("typo", candidate="page.txt", match="content")
        def test_it(artifact):
            seen.append(artifact)
            assert len(seen) == 1
            assert artifact.read_text() == "fine", "content"
    """)
    assert project.pytest().verdicts == [("proven", "passed")]


def test_a_load_that_asserts_is_not_red(project):
    project.write("page.txt", "fine")
    project.tests("""
        def load(path): assert path.read_text() == "fine"
        @red_first("typo", candidate="page.txt", load=load)
        def test_it(artifact): pass
    """)
    assert project.pytest().verdicts == [("broken", "not-run")]
