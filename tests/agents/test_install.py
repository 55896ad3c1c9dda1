import json
import os
from contextlib import chdir
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from pytest_redfirst.breaker.agents import AGENTS
from pytest_redfirst.breaker.agents.installing import markdown, settings
from pytest_redfirst.cli.commands import redfirst

from .players import Claude

THEIRS = {"type": "command", "command": "lint --fix"}
OWN_FILES = {
    ".claude/settings.json": '\ufeff{\r\n\t"allow": ["é"],\r\n\t"hooks": {"Stop": [{"hooks": []}]}\r\n}',
    ".codex/hooks.json": json.dumps({"hooks": {"PreToolUse": [{"hooks": [THEIRS]}]}}, indent=4),
    ".cursor/hooks.json": '{"version": 1, "hooks": {"stop": [{"command": "say done"}]}}\n',
    ".windsurf/hooks.json": '{"hooks": {"pre_read_code": [{"command": "audit"}]}}',
    ".github/copilot-instructions.md": "Be brief.\n",
    "AGENTS.md": "# Ours\r\n\r\nBe brief.",
    "CLAUDE.md": "@AGENTS.md\n",
}
posix_only = pytest.mark.skipif(os.name == "nt", reason="It needs sh or symbolic links")


def tree(project):
    return {path: path.is_file() and path.read_bytes() for path in project.root.rglob("*")}


@pytest.mark.parametrize("own_files", [{}, OWN_FILES], ids=["bare", "with-settings"])
@pytest.mark.parametrize("name", AGENTS)
def test_installing_twice_changes_nothing_and_removing_restores_every_byte(project, name, own_files):
    for file, text in own_files.items():
        project.write(file, text.encode())
    before = tree(project)
    assert "Created" in project.redfirst("install", name).output
    installed = tree(project)
    assert not any(project.root.name.encode() in (data or b"") for data in installed.values())
    assert "Nothing was changed" in project.redfirst("install", name).output
    assert tree(project) == installed
    project.redfirst("install", name, "--remove")
    assert tree(project) == before
    assert "Nothing of redfirst's" in project.redfirst("install", name, "--remove").output


@pytest.mark.parametrize(
    ("name", "file", "key", "value"),
    [
        ("claude", ".claude/skills/redfirst/SKILL.md", "name", "redfirst"),
        ("codex", ".agents/skills/redfirst/SKILL.md", "name", "redfirst"),
        ("cursor", ".cursor/rules/redfirst.mdc", "alwaysApply", True),
        ("windsurf", ".windsurf/rules/redfirst.md", "trigger", "always_on"),
    ],
)
def test_rules_and_skills_have_the_front_matter_that_gets_them_loaded(project, name, file, key, value):
    project.redfirst("install", name)
    _, front, body = (project.root / file).read_text(encoding="utf-8").split("---\n", 2)
    assert yaml.safe_load(front)[key] == value
    assert "redfirst reject" in body


def test_what_the_user_changes_after_installing_survives_both_ways(project):
    project.redfirst("install", "claude")
    file, rule = project.root / Claude.settings, project.root / ".claude/rules/redfirst.md"
    document = {"hooks": AGENTS["claude"].hooks("poetry run redfirst hook claude")}
    document = json.loads(json.dumps(document))
    document["hooks"]["Stop"][0]["hooks"][0]["timeout"] = 5
    document["hooks"]["Stop"][0]["hooks"].append(THEIRS)
    file.write_bytes(json.dumps(document).encode())
    rule.write_bytes(rule.read_bytes() + b"Review with our own script.\n")
    assert "Nothing was changed" in project.redfirst("install", "claude").output
    project.redfirst("install", "claude", "--remove")
    assert json.loads(file.read_bytes()) == {"hooks": {"Stop": [{"hooks": [THEIRS]}]}}
    assert rule.read_bytes() == b"Review with our own script.\n"


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        (".codex/hooks.json", b'{\n// mine\n"hooks": {}}', "line 2 is not valid JSON"),
        (".codex/hooks.json", b"[]", "must hold a JSON object"),
        (".codex/hooks.json", b'{"hooks": {"Stop": {}}}', '"Stop" must be a list'),
        (".codex/hooks.json", b'{"hooks": {}, "hooks": {}}', "twice"),
        (".codex/hooks.json", b'{"a":' * 5000 + b"1" + b"}" * 5000, "nested"),
        ("AGENTS.md", "Be brief.".encode("utf-16"), "UTF-8"),
        ("AGENTS.md", b"<!-- redfirst:begin -->\nMy own notes", "marker"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_understood_is_refused_and_nothing_is_written(project, file, content, cause):
    project.write(file, content)
    before = tree(project)
    result = project.redfirst("install", "codex")
    assert result.exit_code == 1
    assert Path(file).name in result.output and cause in result.output
    assert tree(project) == before


def test_the_shared_skill_stays_until_its_last_agent_goes(project):
    for name in ("codex", "cursor"):
        project.redfirst("install", name)
    project.redfirst("install", "codex", "--remove")
    assert (project.root / ".agents/skills/redfirst/SKILL.md").exists()
    project.redfirst("install", "cursor", "--remove")
    assert not (project.root / ".agents").exists()


def test_files_go_where_the_agent_will_read_them_and_hide_none_of_the_users(project):
    for file in ("AGENTS.override.md", ".devin/rules/mine.md"):
        project.write(file, "Mine\n")
    project.write(".devin/hooks.json", "{}")
    output = "".join(project.redfirst("install", name).output for name in ("codex", "windsurf", "claude"))
    assert "Updated AGENTS.override.md" in output and "Created .devin/rules/redfirst.md" in output
    assert "Updated .devin/hooks.json" in output
    assert not (project.root / ".windsurf").exists() and not (project.root / "CLAUDE.md").exists()


def test_the_user_is_told_what_is_left_to_do_also_from_a_subfolder(project):
    with chdir(project.write("src/make.py", "").parent):
        output = " ".join(CliRunner().invoke(redfirst, ["install", "codex"]).output.split())
    assert "trust each of the three hooks in /hooks" in output and "on its PATH" in output
    assert (project.root / ".codex/hooks.json").exists()


def test_a_rule_that_codex_would_cut_off_is_pointed_out(project):
    assert "32 KiB" not in project.redfirst("install", "codex").output
    project.write("AGENTS.md", "Be brief.\n" * 4000)
    assert "32 KiB" in " ".join(project.redfirst("install", "codex").output.split())


@posix_only
def test_a_link_is_written_through_unless_it_leaves_the_project(project, tmp_path):
    (project.root / "AGENTS.md").symlink_to(project.write("CLAUDE.md", "Mine\n"))
    project.redfirst("install", "codex")
    assert b"redfirst reject" in (project.root / "CLAUDE.md").read_bytes()
    (project.root / ".claude").symlink_to(tmp_path)
    assert "leads out of the project" in project.redfirst("install", "claude").output
    assert not any(tmp_path.iterdir())


scalars = (
    st.none() | st.booleans() | st.integers() | st.text(max_size=8) | st.sampled_from(['"}', "],", "\\"])
)
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=3), inner), max_leaves=8
)


@given(st.dictionaries(st.text(max_size=3), values, min_size=1), st.sampled_from([None, 0, 2, "\t"]))
def test_hooks_go_into_and_out_of_any_settings_without_a_trace(document, indent):
    text = json.dumps(document, indent=indent)
    addition = {"hooks": AGENTS["claude"].hooks("redfirst hook claude")}
    installed = settings.with_hooks(text, addition)
    assert json.loads(installed) == document | addition
    assert settings.without_hooks(installed) == text


@given(st.lists(st.sampled_from(["a", " ", "\n", "\r\n", "<!-- x -->"])).map("".join))
def test_the_rule_goes_into_and_out_of_any_markdown_without_a_trace(text):
    installed = markdown.with_block(text, "old\n")
    assert markdown.with_block(installed, "new\n") == markdown.with_block(text, "new\n")
    assert markdown.without_block(installed) == text
