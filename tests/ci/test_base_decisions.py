"""What a branch decides: its validations, approvals, pins and replacements."""

import shutil

import pytest
from PIL import Image

from pytest_redfirst.disk import remove

from .repository import BAD, assert_holds, assert_weakened, notices


def test_a_validation_heads_the_report_and_lapses_when_the_branch_changes_its_gate(repo, tmp_path):
    (hidden := tmp_path / "hidden/too-long/rejected").mkdir(parents=True)
    (hidden / "unseen.txt").write_text("y" * 11, encoding="utf-8")
    repo.git("commit", "--quiet", "--allow-empty", "--message", "start")
    repo.git("switch", "--quiet", "--create", "change")
    repo.drop("too-long", "rejected", second="x" * 30)
    repo.redfirst("validate", "too-long", "--hidden", hidden.parents[1])
    repo.edit("tests/test_gate.py", "test_length(", "test_size(\n")
    run = repo.enforce()
    assert (run.code, run.report["defects"][0]["stage"]) == (0, "done")
    assert "by hidden examples" in notices(run, "validation")
    repo.loosen()
    assert_weakened(run := repo.enforce(), "has lapsed", "test_length")
    assert run.report["defects"][0]["stage"] == "needs-validation"
    repo.redfirst("validate", "too-long", "--hidden", hidden.parents[1])
    assert repo.enforce().code == 0


def test_a_redesign_is_one_notice_and_excuses_nothing_else(repo):
    def draw(name, header, *blots):
        picture = Image.new("RGB", (90, 90), "white")
        picture.paste(header, (0, 0, 90, 12))
        for box in blots:
            picture.paste("black", box)
        picture.save(repo.write(name, b""))

    test = """
    from pytest_redfirst import images
    @red_first("blot", candidate="build/page.png")
    @red_first("smear")
    def test_picture(artifact):
        images.assert_similar(artifact, "tests/approved.png", ignore=[(0, 88, 2, 2)])
    """
    repo.tests(test, "test_picture.py")
    for name in ("tests/approved.png", "build/page.png"):
        draw(name, "blue")
    for defect in ("blot", "smear"):
        draw(f"tests/redfirst/{defect}/accepted/clean.png", "blue")
        draw(f"tests/redfirst/{defect}/rejected/old.png", "blue", (60, 60, 75, 75))
    repo.branch()
    draw("build/page.png", "red")
    repo.project.pytest()
    repo.redfirst("approve", "tests/approved.png", "--reason", "A red header")
    assert_holds(run := repo.enforce())
    [notice] = run.report["notices"]
    assert notice["message"] == "A new tests/approved.png was approved: A red header"
    [paths] = notice["references"]
    colours = [Image.open(repo.root / paths[each]).convert("RGB").getpixel((1, 1)) for each in ("old", "new")]
    assert colours == [(0, 0, 255), (255, 0, 0)]

    draw("build/page.png", "red", (10, 30, 25, 45))
    repo.edit("tests/test_picture.py", "(0, 88, 2, 2)", "(0, 20, 40, 40)")
    assert_weakened(repo.enforce(), "test_picture", "build/page.png")


@pytest.mark.parametrize("defect", ["too-long", "new"])
def test_saying_that_a_defect_is_about_bytes_needs_a_waiver(repo, defect):
    repo.branch()
    if defect == "new":
        repo.drop("new", "rejected", old="y" * 30)
        repo.edit("tests/test_gate.py", "@red_first(", '@red_first("new")\n@red_first(')
        repo.commit()
    repo.write(f"tests/redfirst/{defect}/defect.yaml", "about: bytes\n")
    assert_weakened(repo.enforce(), "about: bytes")
    repo.redfirst("waive", defect, "--reason", "It is about the size of the file")
    assert_holds(repo.enforce())


def test_replacing_the_counterpart_of_code_needs_a_waiver(repo):
    repo.write("pytest.ini", "[pytest]\npythonpath = .\n")
    repo.tests('import shop\n@red_first("wrong")\ndef test_sum():\n    assert shop.SUM > 1\n', "test_code.py")
    repo.write("shop.py", "SUM = 1\n")
    repo.commit()
    repo.write("shop.py", "SUM = 2\n")
    repo.redfirst("reject", "wrong", "--revision", "HEAD", "--reason", "Too small")
    repo.branch()
    repo.write("shop.py", "SUM = 3\n")
    repo.redfirst("pin", "wrong", "--replace", "--reason", "The fix was half done")
    assert_weakened(repo.enforce(), "counterpart", "was changed")


def test_an_artifact_that_escaped_cannot_be_replaced_by_one_that_is_caught(repo):
    repo.branch()
    repo.drop("too-long", "rejected", escaped="xxxx", caught="x" * 21)
    repo.write("tests/redfirst/too-long/rejected/caught.txt.record.yaml", "replaces: escaped.txt\n")
    assert_weakened(repo.enforce(), "escaped.txt was replaced", "test_length")


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="It needs Git LFS.")
def test_a_file_that_git_lfs_cannot_download_is_a_notice(repo):
    """The repository has no remote, so there is nowhere to download from."""
    repo.git("lfs", "install", "--local")
    repo.git("lfs", "track", "*.bin")
    repo.write("tests/limit.bin", "5")
    repo.edit("tests/test_gate.py", "at_most=5", 'at_most=int(open("tests/limit.bin").read())')
    repo.branch()
    repo.write("tests/limit.bin", "9")
    repo.write("build/page.txt", BAD)
    assert_weakened(repo.enforce(), "8 (at most 5)")
    remove(repo.root / ".git/lfs/objects")
    assert_holds(run := repo.enforce(), compared=False)
    assert "git lfs fetch" in notices(run, "not-compared")
