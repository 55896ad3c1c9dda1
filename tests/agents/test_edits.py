import os

import pytest

from pytest_redfirst.breaker.agents.hooks import paths

from .conftest import DEFECT
from .players import EVERY_AGENT, Claude, Codex, CopilotWithClaudesHooks, CursorWithClaudesHooks


def denied(agent, *names):
    return [name for name in names if agent.edit(name)]


def test_with_no_sources_everything_in_the_project_but_tests_and_their_configuration_is_denied(story):
    agent = story.agent()
    story.trip(sources="[]")
    free = ["tests/helpers.py", "src/test_make.py", "conftest.py", "pytest.ini", "requirements-dev.txt"]
    free += [f"tests/redfirst/{DEFECT}/defect.yaml", "../elsewhere.txt"]
    assert denied(agent, "README.md", "latest/x.py", *free) == ["README.md", "latest/x.py"]
    assert "`sources:`" in agent.edit("README.md")


def test_the_gate_may_be_written_under_any_name_that_pytest_collects(story):
    story.project.write("pytest.ini", "[pytest]\npython_files = check_*.py\n")
    agent = story.agent()
    story.trip()
    assert denied(agent, "src/check_width.py", "src/test_runner.py") == ["src/test_runner.py"]


def test_sources_can_never_lock_the_agent_out_of_writing_the_gate(story):
    agent = story.agent()
    story.trip(sources='["**/*.py", "*.ini"]')
    names = ["tests/test_gate.py", "tests/conftest.py", "pytest.ini", "README.md", "tests/make_page.py"]
    assert denied(agent, *names) == ["tests/make_page.py"]


@pytest.mark.parametrize(
    ("glob", "named", "other"),
    [
        ("src/**", "src/a/b.py", "docs/src/b.py"),
        ("src", "src/a/b.py", "src2/b.py"),
        ("./src/", "SRC/b.py", "docs/src/b.py"),
        ("src/*.py", "src/b.py", "src/a/b.py"),
        ("src/**/*.py", "src/b.py", "src/b.pyc"),
        ("*.css", "web/deep/a.css", "../a.css"),
        ("masters/*.ufo", "masters/Bold.ufo/glyphs/a.glif", "masters/Bold.txt"),
        ("pages/[id].tsx", "pages/[id].tsx", "pages/x.tsx"),
        ("v[12]/?.py", "v2/a.py", "v3/a.py"),
        ("../fonts/**", "../fonts/a.glyphs", "fonts/a.glyphs"),
        ("café/*", "cafe\u0301/menu", "cafe/menu"),
    ],
)
def test_a_glob_names_files_from_the_root_and_all_that_a_folder_holds(glob, named, other):
    assert paths.matches(paths.parts(named), [glob])
    assert not paths.matches(paths.parts(other), [glob])


def test_recorded_artifacts_records_and_decisions_are_denied_even_before_a_trip(story):
    agent = story.agent()
    story.project.drop(DEFECT, "rejected", first="x")
    story.project.write(f"tests/redfirst/{DEFECT}/accepted/site/index.html", "x")
    story.project.write(f"tests/redfirst/{DEFECT}/pictures/crop.svg", "x")
    evidence = [
        "rejected/first.txt",
        "rejected/first.txt.record.yaml",
        "accepted/site/new.css",
        "pictures/crop.svg",
    ]
    evidence = [f"tests/redfirst/{DEFECT}/{name}" for name in [*evidence, "decisions/pass.yaml"]]
    evidence.append(".redfirst/last-run.json")
    assert denied(agent, *evidence, f"tests/redfirst/{DEFECT}/rejected/new.txt", "src/make.py") == evidence


@pytest.mark.parametrize("kind", [*EVERY_AGENT, CopilotWithClaudesHooks, CursorWithClaudesHooks])
def test_backslashes_accents_and_a_byte_order_mark_are_understood(story, kind):
    agent = story.agent(kind, encoding="utf-8-sig", PYTHONIOENCODING="ascii")
    story.trip()
    backslashed = str(story.root).replace("/", "\\")
    assert "src/шрифт 1.py" in agent.edit(f"{backslashed}\\src\\шрифт 1.py")
    assert not agent.edit(f"{backslashed}\\tests\\test_gate.py")


def test_an_agent_that_sees_the_project_on_a_drive_of_its_own_is_understood(story):
    agent = story.agent(cwd="Q:\\Work\\Project")
    story.trip()
    assert "src/make.py" in agent.edit("q:\\work\\project\\src\\make.py")
    assert not agent.edit("Q:\\Work\\Project\\docs\\make.md")


def test_cursors_spelling_of_a_drive_is_understood():
    assert paths.absolute("/c:/project") == paths.absolute("c:\\project")


@pytest.mark.parametrize("kind", [Claude, Codex])
def test_hooks_work_from_a_subfolder_with_a_project_file_of_its_own(story, kind):
    story.project.write("src/pyproject.toml", "[tool.pytest.ini_options]\n")
    agent = story.agent(kind, cwd=story.root / "src")
    story.trip()
    assert denied(agent, "src/make.py", "README.md") == ["src/make.py"]
    assert not (story.root / "src" / ".redfirst").exists()


def test_an_agent_that_has_left_the_project_is_still_held_and_leaves_nothing_behind(story, tmp_path):
    story.agent()
    story.trip()
    agent = Claude(story.root, cwd=tmp_path)
    agent.prompt()
    assert denied(agent, "src/make.py", tmp_path / "notes.md") == ["src/make.py"]
    assert not any(tmp_path.iterdir())


def test_a_worktree_inside_the_project_answers_to_its_own_corpus(story):
    agent = story.agent()
    story.trip(sources="[]")
    assert agent.edit("trees/one/src/make.py")
    story.project.write("trees/one/pytest.ini", "")
    assert agent.edit("trees/one/src/make.py")
    story.project.write(f"trees/one/tests/redfirst/{DEFECT}/rejected/first.txt", "x")
    assert not agent.edit("trees/one/src/make.py")


@pytest.mark.skipif(os.name == "nt", reason="Links need a privilege")
def test_a_link_does_not_lead_around_a_denial(story):
    agent = story.agent()
    story.trip()
    (story.root / "shortcut").symlink_to("src")
    assert agent.edit("shortcut/make.py")


@pytest.mark.parametrize(
    "body",
    [
        "*** Add File: tests/test_gate.py\n+pass\n*** Delete File: src/make.py",
        "*** Update File: notes.py\r\n*** Move to: src/notes.py\r\n@@",
        "  *** Add File: src/new.py\n+pass",
    ],
)
def test_every_file_of_a_patch_is_judged(story, body):
    agent = story.agent(Codex)
    story.trip()
    assert agent.patch(body)
    assert not agent.patch("*** Add File: notes.md\n+*** Update File: src/make.py")


def test_a_notebook_is_a_file_like_any_other(story):
    agent = story.agent()
    story.trip()
    tool_input = {"notebook_path": str(story.root / "src" / "plot.ipynb")}
    assert agent.denial(agent.fire("PreToolUse", "NotebookEdit", tool_input=tool_input))


def test_a_defects_name_stays_one_word_in_the_commands_offered(story):
    agent = story.agent()
    story.project.drop("wide $(and) tall", "rejected", first="a", second="b")
    assert "redfirst suggest 'wide $(and) tall'" in agent.edit("src/make.py")
