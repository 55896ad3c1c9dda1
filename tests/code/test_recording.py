import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_redfirst.corpus import code, patches
from pytest_redfirst.corpus.reading import Corpus

from .shop import BUGGY, FIXED, PATCH, commit, needs_links, reject


def artifacts(project):
    return Corpus(project.corpus, project.root).defect("discount").artifacts


def recorded(project):
    [artifact] = artifacts(project)
    return code.changes(artifact, project.root)


def refusal(project, *arguments):
    result = project.redfirst("reject", "discount", "--reason", "wrong", *arguments)
    assert result.exit_code and not project.corpus.exists()
    return result.output


def test_files_are_stored_under_names_that_no_tool_takes_for_python(project):
    project.write("shop/price.py", BUGGY)
    assert "Code: shop/price.py" in reject(project, "--code", "shop/price.py")
    assert recorded(project) == {"shop/price.py": BUGGY.encode()}
    assert not list(project.corpus.rglob("*.py"))


def test_a_folder_gives_its_source_without_tests_caches_or_ignored_files(project):
    for name in ("price.py", "test_price.py", "tests/data.txt", "__pycache__/price.pyc", "_version.py"):
        project.write(f"shop/{name}", BUGGY)
    project.write(".gitignore", "_version.py\n")
    commit(project)
    assert "shop/test_price.py, shop/tests/data.txt" in reject(project, "--code", "shop")
    assert list(recorded(project)) == ["shop/price.py"]


def test_a_revision_gives_what_differs_with_the_files_that_came_and_went(project):
    for name in ("price.py", "gone.py", "same.py", "tests/test_price.py"):
        project.write(name, BUGGY)
    project.write(".gitattributes", "price.py export-ignore\n")
    commit(project)
    (project.root / "gone.py").unlink()
    for name in ("price.py", "new.py", "tests/test_price.py", "notes.txt", "env/pyvenv.cfg", "env/lib.py"):
        project.write(name, FIXED)
    os.utime(project.root / "same.py", (0, 0))
    index = (project.root / ".git/index").read_bytes()
    reject(project, "--revision", "HEAD")
    assert recorded(project) == {"gone.py": BUGGY.encode(), "new.py": None, "price.py": BUGGY.encode()}
    assert (project.root / ".git/index").read_bytes() == index


def test_two_artifacts_that_differ_only_in_an_absent_file_are_two(project):
    project.write("price.py", BUGGY)
    commit(project)
    project.write("new.py", "")
    reject(project, "--revision", "HEAD", "price.py")
    reject(project, "--revision", "HEAD", "price.py", "new.py")
    assert len({each.sha256 for each in artifacts(project)}) == 2


def test_a_git_hooks_variables_do_not_redirect_the_command(project, monkeypatch):
    project.write("price.py", BUGGY)
    commit(project)
    project.write("price.py", FIXED)
    monkeypatch.setenv("GIT_DIR", str(project.root / "elsewhere"))
    reject(project, "--revision", "HEAD")
    assert recorded(project) == {"price.py": BUGGY.encode()}


@pytest.mark.parametrize(
    "saved",
    [
        PATCH.encode(),
        PATCH.encode("utf-8-sig"),
        PATCH.replace("\n", "\r\n").encode("utf-16"),
        PATCH.replace(" a/", " ").replace(" b/", " ").encode(),
        ("Subject: a breakage\n\n" + PATCH).encode(),
    ],
    ids=["plain", "bom", "powershell", "no-prefix", "mail"],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"], ids=["lf", "crlf"])
def test_a_patch_works_without_a_repository_however_it_was_saved(project, saved, ending):
    project.write("shop/price.py", FIXED.replace("\n", ending).encode())
    project.write("flat.diff", saved)
    reject(project, "--patch", "flat.diff", "--deliberate")
    assert recorded(project) == {"shop/price.py": BUGGY.replace("\n", ending).encode()}
    assert artifacts(project)[0].name.startswith("flat-") and not artifacts(project)[0].rejections


def test_a_patch_from_git_may_rename_and_loses_its_tests(project):
    project.write("old.py", FIXED)
    project.write("tests/test_price.py", "one\n")
    commit(project)
    project.git("mv", "old.py", "new.py")
    project.write("tests/test_price.py", "two\n")
    project.write("move.patch", (project.git("diff", "HEAD") + "\n").encode())
    project.git("reset", "--hard")
    assert "tests: tests/test_price.py" in reject(project, "--patch", "move.patch")
    assert recorded(project) == {"old.py": None, "new.py": FIXED.encode()}


TEXTS = st.none() | st.text(" a\n-+\\\té\f", max_size=30).map(str.encode)


@given(st.dictionaries(st.sampled_from(["a.py", "b c/é.py", "d/e/f"]), st.tuples(TEXTS, TEXTS), min_size=1))
def test_a_stored_patch_gives_back_the_changes_that_it_was_written_from(tmp_path_factory, files):
    root = tmp_path_factory.mktemp("project")
    for name, (before, _) in files.items():
        if before is not None:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(before)
    changes = {name: after for name, (before, after) in files.items() if before != after}
    patch = code.diff(changes, root)
    assert (patches.applied(patch, root) if patch else {}) == changes


def test_the_diff_leads_from_todays_code_to_the_artifact(project):
    project.write("shop/price.py", BUGGY)
    reject(project, "--code", "shop/price.py")
    assert code.as_diff(artifacts(project)[0], project.root) == ""
    project.write("shop/price.py", FIXED)
    assert code.as_diff(artifacts(project)[0], project.root).endswith(PATCH)


def new_file(name, mode="100644"):
    header = f"diff --git a/{name} b/{name}\nnew file mode {mode}\n"
    return f"{header}--- /dev/null\n+++ b/{name}\n@@ -0,0 +1 @@\n+x\n"


@pytest.mark.parametrize(
    ("patch", "cause"),
    [
        ("hello\n", "is no unified diff"),
        (PATCH.replace("def ", "def other_"), "does not apply"),
        (new_file("../outside.py"), "no path inside the project"),
        (new_file(".git/hooks/pre-commit"), "no path inside the project"),
        (new_file("tests/test_more.py"), "changes no source file"),
        pytest.param(new_file("link", "120000"), "a link", marks=needs_links),
    ],
    ids=["prose", "stale", "outside", "git", "tests", "link"],
)
def test_a_patch_that_cannot_serve_is_refused(project, patch, cause):
    project.write("shop/price.py", FIXED)
    project.write("bad.patch", patch)
    assert cause in refusal(project, "--patch", "bad.patch")


@needs_links
def test_no_link_leads_a_recording_out_of_the_project(project, tmp_path):
    (tmp_path / "price.py").write_text(FIXED, encoding="utf-8")
    (project.root / "shop").symlink_to(tmp_path)
    project.write("flat.patch", PATCH)
    assert "outside the project" in refusal(project, "--code", "shop/price.py")
    assert "behind one" in refusal(project, "--patch", "flat.patch")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--code"], "needs the source files"),
        (["--code", "missing.py"], "neither a file nor a folder"),
        (["--code", "tests/test_price.py"], "is a test"),
        (["--code", "tests"], "holds no source file"),
        (["--code", "price.py", "--where", "a"], "--where"),
        (["--revision", "HEAD"], "No source file differs"),
        (["--revision", "HEAD", "missing.py"], "names no file"),
        (["--revision", "HEAD~5"], "knows no commit"),
        (["--revision=--all"], "knows no commit"),
        (["--patch", "missing.patch"], "cannot be read"),
        (["--patch", "x.patch", "price.py"], "names its own files"),
    ],
)
def test_a_command_that_would_record_nothing_useful_says_why(project, arguments, cause):
    project.write("price.py", BUGGY)
    project.write("tests/test_price.py", "")
    commit(project)
    assert cause in refusal(project, *arguments)


def test_a_file_whose_accent_is_stored_apart_is_the_one_that_is_replaced(project):
    project.write(name := "shop/cafe\u0301.py", BUGGY)
    reject(project, "--code", name)
    assert [(project.root / each).exists() for each in recorded(project)] == [True]


@pytest.mark.parametrize("colour", ["always", "never"])
def test_a_patch_in_colour_or_without_its_last_newline_is_read(project, colour):
    project.write("shop/price.py", FIXED)
    commit(project)
    project.write("shop/price.py", BUGGY)
    patch = project.git("diff", f"--color={colour}")
    assert not patch.endswith("\n") and ("\x1b" in patch) == (colour == "always")
    project.write("shop/price.py", FIXED)
    reject(project, "--patch", project.write("bug.patch", patch.encode()))
    assert recorded(project) == {"shop/price.py": BUGGY.encode()}


def test_a_fix_gives_its_source_files_before_and_after(project):
    for name in ("shop/price.py", "shop/old.py", "CHANGELOG.md", "docs/conf.py", "tests/test_price.py"):
        project.write(name, BUGGY)
    commit(project)
    assert "first commit" in refusal(project, "--fix", "HEAD")
    for name in ("shop/price.py", "shop/new.py", "CHANGELOG.md", "docs/conf.py", "tests/test_price.py"):
        project.write(name, FIXED)
    (project.root / "shop/old.py").unlink()
    commit(project)
    project.write("shop/price.py", "later")
    reject(project, "--fix", "HEAD")
    old, new = BUGGY.encode(), FIXED.encode()
    assert recorded(project) == {"shop/price.py": old, "shop/old.py": old, "shop/new.py": None}
    fixed = code.counterpart(artifacts(project)[0], project.root)
    assert fixed == {"shop/price.py": new, "shop/old.py": None, "shop/new.py": new}


def test_the_fixed_code_cannot_replace_the_artifact(project):
    project.write("shop/price.py", BUGGY)
    commit(project)
    project.write("shop/price.py", FIXED)
    reject(project, "--revision", "HEAD")
    options = ["--code", "shop/price.py", "--replaces", artifacts(project)[0].name, "--reason", "stale"]
    assert "is the fixed code" in project.redfirst("reject", "discount", *options).output
    assert recorded(project) == {"shop/price.py": BUGGY.encode()}


def test_pin_replaces_one_counterpart_at_a_time(project):
    for version in (BUGGY, BUGGY + "# again\n"):
        project.write("shop/price.py", version)
        reject(project, "--code", "shop/price.py")
    project.write("shop/price.py", FIXED)
    assert project.redfirst("pin", "discount").exit_code == 0
    assert "already has" in project.redfirst("pin", "discount").output
    project.write("shop/price.py", FIXED + "# done\n")
    before, replace = project.corpus_files(), ["pin", "discount", "--replace", "--reason", "half done"]
    assert "--artifact" in project.redfirst(*replace).output and project.corpus_files() == before
    assert project.redfirst(*replace, "--artifact", artifacts(project)[0].name).exit_code == 0
    assert len({each.pins[0].path for each in artifacts(project)}) == 2


def test_a_move_must_lead_from_a_recorded_path_to_one_of_today(project):
    project.write("shop/price.py", BUGGY)
    reject(project, "--code", "shop/price.py")
    (project.root / "shop/price.py").unlink()
    project.write("shop/core/price.py", FIXED)
    assert "--moved" in project.redfirst("pin", "discount").output
    for old, new, cause in (("shop/pric", "shop/core", "holds"), ("shop", "store", "does not exist")):
        result = project.redfirst("pin", "discount", "--moved", old, new)
        assert result.exit_code and cause in result.output
    for _ in range(2):
        project.redfirst("pin", "discount", "--moved", "shop/", "shop/core")
    assert project.redfirst("pin", "discount").exit_code == 0
    assert recorded(project) == {"shop/core/price.py": BUGGY.encode()}
    assert code.counterpart(artifacts(project)[0], project.root) == {"shop/core/price.py": FIXED.encode()}


def test_a_stored_patch_has_no_white_space_for_a_formatter_to_trim(project):
    project.write("rule.py", b"a\n\nb\n\n")
    patch = code.diff({"rule.py": b"a\n\nc\n\n"}, project.root)
    assert b" \n" not in patch and not patch.endswith(b"\n\n")
    assert patches.applied(patch, project.root) == {"rule.py": b"a\n\nc\n\n"}
