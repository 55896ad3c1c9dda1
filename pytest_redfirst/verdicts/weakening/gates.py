"""Whether a gate was weakened, from two questions that are put to the base's version of it.

1. Is the base's test, with its own inputs, red on today's source? That needs no pairing of old tests with new
   ones, and it covers code, objects from fixtures, removed tests and inputs that were made easier.
2. Is the base's gate, with the base's source around it, red on today's candidate? That covers a limit or a
   reference that is kept outside the tests, and a new input that only a looser gate lets through.

Both are asked only where today's gates pass, so a red means that the change bought its green. A gate
that changed and gives no answer needs a waiver as well. One that did not change is never mentioned.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from ...corpus import state
from ..results import GateResult
from .comparison import Comparison

Outcome = Literal["passed", "red", "crashed", "no-candidate", "no-answer", "overwritten"]
"""A test gives no answer if it is not collected, fails in a fixture, skips, or uses a name that is gone.

Its candidate is overwritten if today's tests wrote it, and the base's do not.
"""

_NAMED = 3
_SOURCE, _CANDIDATE = "today's source", "today's candidate"


class Answer(NamedTuple):
    """How a test of the base fared."""

    outcome: Outcome
    message: str = ""


class CaseId(NamedTuple):
    """Names one test of one gate, in any run of the same tests."""

    test: str
    defect: str
    number: int = 0
    """Counts the gates that one test has for one defect."""


@dataclass(frozen=True, eq=False)
class Case:
    """One test of a gate, the base's or today's, and the candidate that it made from today's source."""

    id: CaseId
    function: str
    """Its node id without parameters."""
    fingerprint: str
    answer: Answer
    path: str = ""
    sha256: str = ""
    """Empty unless the candidate is a file."""
    references: frozenset[str] = frozenset()
    limits: frozenset[tuple[str, float]] = frozenset()
    faced: tuple[str, ...] = ()
    """For one of the base's, the names of its rejected artifacts, if it ran far enough to tell."""

    @property
    def parameters(self) -> str:
        return self.id.test.removeprefix(self.function)


class Question(NamedTuple):
    """Is this case of the base red on all these candidates, of which one at least is its own?"""

    case: Case
    candidates: tuple[Case, ...]

    @property
    def is_new_input(self) -> bool:
        """Whether the candidates differ from the one that the base's test has already been run on."""
        return all(each.sha256 != self.case.sha256 for each in self.candidates)


def is_lasting(path: str) -> bool:
    """Whether a path means the same in every run, as a temporary one does not."""
    return bool(path) and not Path(path).is_absolute() and not path.startswith(f"{state.FOLDER}/")


def without_the_retired(
    base: Sequence[Case], today: Sequence[Case], retired: Mapping[str, Mapping[str, bool]]
) -> list[Case]:
    """A case that can no longer run may be dropped, once the change retires all that it faced.

    `retired` says, for each defect and each rejected artifact of the base, whether the change does.
    """
    ids, functions = {case.id for case in today}, {case.function for case in today}

    def is_dropped(case: Case) -> bool:
        states = retired.get(case.id.defect)
        if case.answer.outcome in ("passed", "red") or case.id in ids or not states:
            return False
        if case.faced:
            return all(map(states.get, case.faced))
        # One case of a test that lives on faced only some of the artifacts, and nobody can tell which.
        return any(states.values()) if case.function in functions else all(states.values())

    return [case for case in base if not is_dropped(case)]


def without_the_failing(base: Sequence[Case], today: Sequence[Case], failing: Sequence[Case]) -> list[Case]:
    """A red is no weakening where the run fails anyway, and may have ended a test before its other gates."""
    if not failing:
        return list(base)
    passing = {case.id.defect for case in today} - {case.id.defect for case in failing}
    tests = {clue for case in failing for clue in (case.function, case.fingerprint)}
    return [
        case
        for case in base
        if case.id.defect in passing and tests.isdisjoint([case.function, case.fingerprint])
    ]


def _successors(base: Sequence[Case], today: Sequence[Case]) -> dict[tuple[str, str], list[Case]]:
    """For each defect and test function of the base, the cases of the function that it has become.

    That is the one with its id, or else with its name or its fingerprint, or else any that is new.
    """
    clues: list[Callable[[Case], str]] = [
        lambda case: case.function,
        lambda case: case.function.rpartition("::")[2],
        lambda case: case.fingerprint,
        lambda case: "",
    ]
    waiting = {(case.id.defect, case.function): case for case in base}
    found: dict[tuple[str, str], list[Case]] = {key: [] for key in waiting}
    for clue in clues:
        taken = {case for cases in found.values() for case in cases}
        free = _grouped((case for case in today if case not in taken), clue)
        for key, case in waiting.items():
            found[key] = found[key] or free.get((case.id.defect, clue(case)), [])
    return found


def questions(base: Sequence[Case], today: Sequence[Case]) -> list[Question]:
    """Which of today's candidates each case of the base is about.

    Mostly the base's test has made that very file from today's source, and its bytes tell. Otherwise an input
    changed, or no two builds are alike, and it is the one that the test now makes with the same parameters.
    A new case may have a limit of its own, so it is asked about only if the old cases' limits changed.
    """
    files = [case for case in today if case.sha256]
    by_bytes = _grouped(files, lambda case: case.sha256)
    known = {(case.id.defect, case.sha256) for case in base}
    asked: list[Question] = []
    became = _successors(base, files)
    for key, olds in _grouped(base, lambda case: case.function).items():
        news = became[key]
        kept = {new.sha256 for new in news}
        unknown = [new for new in news if (key[0], new.sha256) not in known]
        by_parameters = _grouped(unknown, lambda case: case.parameters)
        for old in olds:
            asked += [Question(old, (same,)) for same in by_bytes.get((key[0], old.sha256), [])[:1]]
            alike = [new for new in by_parameters.get((key[0], old.parameters), []) if _can_pair(old, new)]
            if len(olds) == len(news):
                alike = [new for new in alike if new.id.number == old.id.number]
            if alike and old.sha256 not in kept:
                asked.append(Question(old, tuple(alike)))
        parameters = {old.parameters for old in olds}
        limits = {limit for new in news if new.parameters in parameters for limit in new.limits}
        loosened = [old for old in olds if limits and not old.limits <= limits]
        for new in unknown if loosened else ():
            if new.parameters not in parameters:
                asked += [Question(old, (new,)) for old in loosened if _can_pair(old, new)][:1]
    return asked


def _can_pair(old: Case, new: Case) -> bool:
    """A gate would fail the screenshot of another page for no fault."""
    return not (old.references and new.references) or old.references == new.references


def _grouped(cases: Iterable[Case], clue: Callable[[Case], str]) -> dict[tuple[str, str], list[Case]]:
    groups: dict[tuple[str, str], list[Case]] = {}
    for case in cases:
        groups.setdefault((case.id.defect, clue(case)), []).append(case)
    return groups


def judge(
    base: Sequence[Case],
    answers: Mapping[Question, Sequence[Answer]],
    has_changed: Callable[[Case], bool],
    comparison: Comparison,
) -> None:
    """Add what the answers show: for each function one problem, or none."""
    asked: dict[Case, list[Question]] = {}
    for question in answers:
        asked.setdefault(question.case, []).append(question)
    for (defect, _), cases in _grouped(base, lambda case: case.function).items():
        reds: list[str] = []
        crashes: list[str] = []
        overwritten: list[str] = []
        doubts: list[str] = []
        for case in cases:
            own = {question: answers[question] for question in asked.get(case, ())}
            if red := _red(case, own):
                reds.append(f"The base's {case.id.test} is red on {red}.")
            elif case.answer.outcome == "overwritten":
                overwritten.append(f"The base's {case.id.test} cannot be compared: {case.answer.message}.")
            elif not ((doubt := _doubt(case, own)) and has_changed(case)):
                continue
            elif case.answer.outcome == "crashed" and case.faced and not case.sha256:
                crashes.append(f"The base's {case.id.test} fails on today's code: {doubt}.")
            else:
                doubts.append(f"The base's {case.id.test} was changed, and cannot be compared: {doubt}.")
        if reds:
            message = f"{_first_few(reds)} No gate is red on it today."
            comparison.loosened(defect, message, "Fix the candidate, not the gate.")
        elif crashes:
            message = f"{_first_few(crashes)} No gate fails on it today."
            comparison.loosened(defect, message, "Mend the code, not the test or its setup.")
        elif overwritten:
            mend = "Fix what builds the candidate, and let the tests leave the file as it is."
            comparison.loosened(defect, _first_few(overwritten), mend)
        elif doubts:
            mend = "Leave the gate as it was in this change, apart from its names."
            comparison.loosened(defect, _first_few(doubts), mend)


def judge_replacements(gates: Iterable[GateResult], comparison: Comparison) -> None:
    """Given today's gates on the artifacts that the change replaces: one that they miss had to stay."""
    for gate in gates:
        for each in gate["artifacts"]:
            if each["outcome"] == "green":
                message = f"The rejected artifact {each['name']} was replaced, and {gate['id']} passes it."
                comparison.loosened(gate["defect"], message, "Make the gate fail on it first.")


def _red(case: Case, answers: Mapping[Question, Sequence[Answer]]) -> str:
    """What the case is red on, and why; or nothing."""
    if case.answer.outcome == "red":
        return f"{case.path if is_lasting(case.path) else _SOURCE}: {case.answer.message}"
    for question, said in answers.items():
        if all(each.outcome == "red" for each in said):
            new = question.candidates[0]
            whose = "" if new.id.test == case.id.test else f" of {new.id.test}"
            return f"{new.path if is_lasting(new.path) else _CANDIDATE + whose}: {said[0].message}"
    return ""


def _doubt(case: Case, answers: Mapping[Question, Sequence[Answer]]) -> str:
    """Why it is not sure that the case passes; or nothing."""
    # A test that only names a built file has no inputs to make easier, so today's candidate settles it.
    if case.answer.outcome != "passed" and not (case.answer.outcome == "no-candidate" and answers):
        return case.answer.message
    for question, said in answers.items():
        if question.is_new_input and all(each.outcome != "passed" for each in said):
            return said[0].message
    return ""


def _first_few(sentences: Sequence[str]) -> str:
    more = len(sentences) - _NAMED
    return " ".join([*sentences[:_NAMED], *([f"So it is with {more:,} more."] if more > 0 else [])])
