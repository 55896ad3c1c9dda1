"""The sentences of the result: the verdict, what could not be compared, and what to do next."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..shell import command
from ..text import counted
from ..verdicts.changed import WAIVER, ChangedTest, Verdict
from .change import Change
from .files import Role

_MOST_NAMES = 3
_LONGEST_REASON = 80


def headline(
    verdict: Verdict, change: Change, tests: Sequence[ChangedTest], outside: Sequence[str], widened: int
) -> str:
    outcomes = [test["outcome"] for test in tests]
    if verdict == "proven":
        red = outcomes.count("red")
        return f"{counted(red, 'test')} {'fails' if red == 1 else 'fail'} without this change."
    if verdict == "new-api":
        return "Without this change, the tests fail only for want of a name that it adds."
    if verdict == "blind":
        if not (tests or widened):
            return "The tests changed, but this run selected none of them."
        if "green" not in outcomes and tests:
            return "No test both passes with this change and fails without it."
        nearby = f", nor does any of {counted(widened, 'test')} nearby" if widened else ""
        return f"No changed test fails without this change{nearby}."
    if verdict == "untested":
        if compiled := _names(change, "compiled"):
            return f"Compiled code changed ({compiled}). It is not rebuilt, so no test could fail without it."
        return "The code changed, and no test asks anything new of it."
    if change.of_role("code"):
        return "Only annotations changed, or the places of definitions."
    if packaging := _names(change, "packaging"):
        return f"Only dependencies or packaging changed ({packaging}), and those are not undone."
    return "No code changed inside pytest's rootdir." if outside else "No code changed."


def notes(
    verdict: Verdict, change: Change, tests: Sequence[ChangedTest], outside: Sequence[str], judged: int
) -> Iterator[str]:
    if verdict == "blind" and any(test["outcome"] in ("error", "flaky") for test in tests):
        yield "Copies run side by side. If the tests share a port or a database, set redfirst_code_jobs = 1."
    if verdict != "untested" and (compiled := _names(change, "compiled")):
        yield f"Compiled code is not rebuilt, so the change to {compiled} was not undone."
    if verdict == "blind" and (packaging := _names(change, "packaging")):
        yield f"Dependencies are not reinstalled, so the change to {packaging} was not undone."
    if outside:
        yield f"The change to {_listed(outside)} lies outside pytest's rootdir, and was not undone."
    if 0 < judged < (total := len(change.functions)):
        yield f"Only {judged} of {total:,} changed functions were undone. Raise redfirst_changed_functions."


def advice(verdict: Verdict, change: Change, red: Sequence[str]) -> str:
    if verdict == "blind":
        return (
            "Make a test fail on the old code. Or is this a refactoring, or a change that no test can show "
            f'on this system? Then end a commit message with the line "{WAIVER}: " and the reason.'
        )
    code = change.of_role("code")
    # Recorded code goes back to its old place, where a test that follows a move would not find it.
    if not (red and code) or any(file.name != file.old_name for file in code):
        return ""
    test = red[0].partition("[")[0].rpartition("::")[2]
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", test).lower())
    defect = "-".join(words[1:7] if words[:1] == ["test"] else words[:6]) or "regression"
    if fix := change.fix_commit():
        source, reason = ["--fix", fix[0]], fix[1]
    else:
        source, reason = ["--revision", change.commit[:12]], ""
    if not (0 < len(reason) <= _LONGEST_REASON and reason.isprintable() and not reason.startswith("-")):
        reason = f"{test} failed"
    return (
        f'To keep this proven for good, mark {test} with @pytest.mark.red_first("{defect}") and run:\n'
        f"  {command('redfirst', 'reject', defect, *source, '--reason', reason)}"
    )


def _names(change: Change, role: Role) -> str:
    return _listed([file.name for file in change.of_role(role)])


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMES:,} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(names[:_MOST_NAMES]) + more
