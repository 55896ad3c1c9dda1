"""A project under Git with one gated defect on `main`, and a branch on which to change it."""

import shlex
import shutil

LINES = """
    @red_first("too-long", candidate="build/*.txt")
    def test_length(artifact):
        assert_within(len(artifact.read_text()), at_most=5, name="length")
"""
BAD = "x" * 8
"""Past the limit of 5, and short of the rejected artifact, so that a limit of 9 still catches that."""


class Repository:
    def __init__(self, project):
        self.project = project
        self.root, self.corpus = project.root, project.corpus
        self.write, self.tests, self.git, self.drop = project.write, project.tests, project.git, project.drop
        self.git("init", "--quiet", "--initial-branch=main")
        self.git("config", "core.autocrlf", "false")
        self.write(".gitignore", "build/\nreport.*\n__pycache__/\nstdout\nstderr\nrunpytest-*\n")
        self.tests(LINES)
        self.write("build/page.txt", "xxx")
        self.rejected = self.reject("too-long", "x" * 20)

    def reject(self, defect, text, *options):
        source = self.write("build/old/page.txt", text)
        before = set(self.corpus.glob(f"{defect}/rejected/*.txt"))
        self.redfirst("reject", defect, source, "--reason", "Too long", *options)
        shutil.rmtree(source.parent)
        [stored] = set(self.corpus.glob(f"{defect}/rejected/*.txt")) - before
        return stored

    def redfirst(self, *arguments):
        result = self.project.redfirst(*arguments)
        assert result.exit_code == 0, result.output

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", "change")

    def branch(self):
        """What is there now becomes the base."""
        self.commit()
        self.git("switch", "--quiet", "--create", "change")
        return self

    def edit(self, name, old, new):
        path = self.root / name
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_bytes(text.replace(old, new).encode())
        # Python would take an edit of the same size, within the same second, for no edit.
        shutil.rmtree(path.parent / "__pycache__", ignore_errors=True)

    def loosen(self, name="tests/test_gate.py"):
        self.edit(name, "at_most=5", "at_most=9")

    def enforce(self, *arguments, **how):
        self.commit()
        return self.project.pytest("--redfirst-base=main", *arguments, **how)

    def run_the_advice(self, run, program):
        for problem in run.report["problems"]:
            for line in problem["advice"].splitlines():
                if line.startswith(f"  {program} "):
                    getattr(self, program)(*shlex.split(line)[1:])


def move_into(repo, folder):
    (repo.root / folder).mkdir(parents=True)
    for name in ("tests", "build", "pytest.ini"):
        (repo.root / name).rename(repo.root / folder / name)


def record_of(artifact):
    return artifact.with_name(artifact.name + ".record.yaml")


def notices(run, kind):
    return " ".join(each["message"] for each in run.report["notices"] if each["kind"] == kind)


def assert_weakened(run, *words):
    """The run fails, and the terminal and one problem of the report say all these words."""
    found = [each["message"] for each in run.report["problems"] if each["kind"] == "weakened"]
    assert any(all(word in message for word in words) for message in found), run.output
    assert all(word in run.text for word in words), run.output
    assert (run.code, run.report["ok"]) == (1, False)


def assert_holds(run, *, compared=True):
    assert (run.code, run.report["ok"], run.report["problems"]) == (0, True, []), run.output
    assert bool(notices(run, "not-compared")) != compared, run.output


def assert_quiet(run):
    assert_holds(run)
    assert run.report["notices"] == [], run.output
