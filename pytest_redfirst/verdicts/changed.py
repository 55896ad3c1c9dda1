"""What a change's own tests prove about it: the outcome of each test, and the verdict on the whole."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Literal, NamedTuple, TypedDict

if TYPE_CHECKING:
    from .failures import Failure, Files
    from .old_code import Note

Verdict = Literal["proven", "new-api", "blind", "untested", "no-source"]
Outcome = Literal["red", "missing-name", "green", "flaky", "failed", "skipped", "error"]

WAIVER = "Redfirst-Waive"


class ChangedTest(TypedDict):
    """How one test or parameter case fared."""

    id: str
    file: str
    line: int
    new: bool
    outcome: Outcome
    message: str


class ChangedFunction(TypedDict):
    """A function that the change altered or added."""

    id: str
    file: str
    line: int
    new: bool


class Changed(TypedDict):
    """The result of `--redfirst-changed`."""

    verdict: Verdict
    message: str
    ref: str
    commit: str
    """The merge base."""
    waiver: str
    """The reason that excuses a blind change, if a commit gave one."""
    tests: list[ChangedTest]
    """The new and changed tests, and those of a widened run that failed on the base."""
    widened: int
    """How many more tests ran because none of the changed ones was red."""
    undone: int
    """How many functions were judged."""
    unnoticed: list[ChangedFunction]
    notes: list[str]
    """What could not be compared, a line for each thing."""
    advice: str


class Attempt(NamedTuple):
    """One test in one child."""

    status: Literal["passed", "failed", "skipped", "absent", "not-run"]
    """A test is `absent` if its file could be collected and does not yield it."""
    failure: Failure | None = None
    phase: str = "call"
    """Where it failed: `collection`, `setup`, `call` or `teardown`."""
    notes: tuple[Note, ...] = ()

    @property
    def message(self) -> str:
        said = self.failure.message if self.failure else ""
        return said if self.phase == "call" else f"in {self.phase}: {said}"


class Facts(NamedTuple):
    """What the change consists of, as far as the verdict depends on it."""

    changes_code: bool
    changes_compiled_code: bool
    asks_more: bool
    """Whether its tests ask anything that they did not ask at the base."""


def first_outcome(base: Attempt, control: Attempt, old: Files, new: Files) -> tuple[Outcome, str]:
    """For a test that passes today. `control` ran in a copy too, but with today's source."""
    from .failures import failure_kind

    if control.status != "passed":
        cause = control.message if control.status == "failed" else f"it is {control.status.replace('-', ' ')}"
        return "error", f"it does not pass in a copy with today's source either: {cause}"
    if leak := next((note for note in base.notes if note.kind == "leak"), None):
        return "error", f"it reads today's {leak.subject} by an absolute path"
    if base.status == "passed":
        if doubt := next((note for note in base.notes if note.kind in ("isolated", "duplicate")), None):
            return "error", f"today's source may have got in through {doubt.subject}"
        return "green", ""
    if base.status == "absent":
        return "missing-name", "the base's source gives no such case"
    if base.failure is None:
        return (
            ("skipped", "on the base") if base.status == "skipped" else ("error", "the run ended before it")
        )
    usual = {note.subject for note in control.notes if note.kind == "import"}
    # A test may see a failed import only as an exit code, or as a feature that is switched off.
    has_failed_import = any(note.kind == "import" and note.subject not in usual for note in base.notes)
    is_missing = failure_kind(base.failure, old, new) == "missing-name" or _lacks_something(base, old)
    return "missing-name" if is_missing or has_failed_import else "red", base.message


def _lacks_something(base: Attempt, old: Files) -> bool:
    """Whether the test never got to the old behaviour, for want of more than a name in the code.

    That may be a package which the project has since dropped, a fixture, an option or a marker that the
    project's own plugin now defines, or a file that the change adds.
    """
    kind = base.failure.type if base.failure else ""
    if kind == "FileNotFoundError":
        return any(data is None and name.rpartition("/")[2] in base.message for name, data in old.items())
    if base.phase == "collection" and kind in ("", "ImportError", "SyntaxError", "IndentationError"):
        return True
    return kind in ("ModuleNotFoundError", "FixtureLookupError")


def second_outcome(message: str, again: Attempt) -> tuple[Outcome, str]:
    """For a test that was red with this message, once it has run on the base a second time."""
    if again.status == "failed":
        return "red", message
    return "flaky", f"it failed on the base only once in two runs: {message}"


def verdict(outcomes: Collection[Outcome], facts: Facts) -> Verdict:
    if "red" in outcomes:
        return "proven"
    if not (facts.changes_code or facts.changes_compiled_code):
        return "no-source"
    if "missing-name" in outcomes:
        return "new-api"
    # The fix may lie in the compiled code, which both runs share, so green tests are not to blame.
    return "blind" if facts.asks_more and not facts.changes_compiled_code else "untested"


def fails_the_run(changed: Changed | None) -> bool:
    return changed is not None and changed["verdict"] == "blind" and not changed["waiver"]


def is_ok(changed: Changed | None) -> bool:
    """A changed test that fails today has failed the run by itself, and no report may call that a pass."""
    tests = changed["tests"] if changed else []
    return not fails_the_run(changed) and all(test["outcome"] != "failed" for test in tests)
