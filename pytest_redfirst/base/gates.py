"""The base's gates on today's candidates: a survey, the matching, and a hearing of each pair in doubt."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest

from ..corpus import state
from ..corpus.names import folded
from ..report.wording import evidence
from ..shell import command
from ..verdicts.results import CaseResult, GateResult
from .copy import BaseCopy
from .export import Export
from .matching import Judging, match
from .outcome import Outcome
from .store import Store, sha256_if_readable

_UNMATCHED = "no candidate of today is its own"


@dataclass
class _Seat:
    """A gate of the base, as the survey found it."""

    key: str
    pattern: str
    xfail: bool
    cases: list[CaseResult] = field(default_factory=list)


@dataclass
class _Question:
    """Is the base's gate red on all of these, one of which at least is its own?"""

    old: Judging
    options: list[Judging]
    is_newcomer: bool = False
    if_it_passes: Judging | None = None
    """What they were at the base. A gate that did not hold for that is about something else."""


def compare_gates(
    config: pytest.Config,
    export: Export,
    names: Mapping[str, str],
    gates: Sequence[GateResult],
    outcome: Outcome,
) -> None:
    for name in export.changed_submodules:
        outcome.notice(
            "not-compared", "", f"The submodule {name} changed. The base's gates ran with today's."
        )
    if export.pointers:
        listing = ", ".join(path.relative_to(export.folder).as_posix() for path in export.pointers[:5])
        fetch = command("git", "lfs", "fetch", "origin", export.commit)
        outcome.notice("not-compared", "", f"Git LFS has not fetched the base's {listing}. Run: {fetch}")
    copy = BaseCopy(config, export, {gate["file"] for gate in gates})
    _Comparison(export, copy, names, gates, outcome).run()


class _Comparison:
    def __init__(
        self,
        export: Export,
        copy: BaseCopy,
        names: Mapping[str, str],
        gates: Sequence[GateResult],
        outcome: Outcome,
    ) -> None:
        self._corpus, self._copy, self._outcome = export.today, copy, outcome
        self._root = export.today.root.resolve()
        self._names = {folded(name): name for name in names.values()}
        self._renames = {folded(old): new for old, new in names.items()}
        self._store = Store(export.scratch / "candidates")
        self._today: dict[Judging, tuple[GateResult, CaseResult]] = {}
        self._today_by_bytes: dict[tuple[str, str], list[tuple[GateResult, CaseResult]]] = {}
        calls: Counter[tuple[str, str]] = Counter()
        for gate in gates:
            for case in gate["cases"] if gate["faces"] == "files" else ():
                defect = self._names.get(folded(gate["defect"]), gate["defect"])
                self._today[_judging(defect, case, calls)] = gate, case
        # Before any of the base's code runs, since a build of its own may write where today's did.
        for new, results in self._today.items():
            self._store.keep(self._root / new.path, new.sha256)
            self._today_by_bytes.setdefault((new.defect, new.sha256), []).append(results)
        self._seats: dict[Judging, _Seat] = {}
        self._todays_files: dict[str, list[str]] = {}
        """What each `candidate=` of the base names in today's project."""
        self._left_out: dict[tuple[str, str], dict[str, None]] = {}
        """The gates that were not compared, by defect and cause."""

    def run(self) -> None:
        self._survey()
        self._hear()
        for (defect, why), (first, *others) in self._left_out.items():
            which = f"{first} and {len(others):,} more were" if others else f"{first} was"
            self._outcome.notice("not-compared", defect, f"The base's {which} not compared: {why}.")

    def _hear(self) -> None:
        questions = [each for each in self._questions() if not self._is_settled(each)]
        hear: dict[str, set[str]] = {}
        for question in questions:
            hear.setdefault(self._seats[question.old].key, set()).update(self._files_of(question))
        if not hear:
            return
        tests = [case["id"] for question in questions for case in self._seats[question.old].cases]
        answers = self._ask(tests, {key: sorted(files) for key, files in hear.items()})
        heard = {(each["heard"], each["file"]): each for each in answers if "heard" in each}
        silence = {"red": None, "why": "it was not reached"}
        for question in questions:
            key = self._seats[question.old].key
            said = [heard.get((key, file), silence) for file in self._files_of(question)]
            control = said.pop() if question.if_it_passes else None
            if control and (control["red"] or control["why"]):
                self._not_compared(question.old.defect, question.old.test, _UNMATCHED)
            else:
                self._judge(question, said)

    def _files_of(self, question: _Question) -> list[str]:
        judged = [*question.options, *filter(None, [question.if_it_passes])]
        return [self._store.files[each.sha256] for each in judged]

    def _ask(self, tests: Sequence[str] | None, hear: Mapping[str, Sequence[str]]) -> list[dict[str, Any]]:
        answers = self._copy.run(tests, hear)
        if trouble := self._copy.trouble:
            self._outcome.notice("not-compared", "", f"The run of the base's gates is in doubt: {trouble}")
        return answers

    def _survey(self) -> None:
        seats: dict[str, _Seat] = {}
        calls: Counter[tuple[str, str]] = Counter()
        for answer in self._ask(None, {}):
            if "uncollected" in answer:
                self._not_compared("", answer["uncollected"], f"it cannot be collected: {answer['why']}")
            elif "unfit" in answer:
                self._not_compared(self._name(answer["defect"]), answer["unfit"], answer["why"])
            elif "listed" in answer:
                self._todays_files[answer["listed"]] = answer["todays_files"]
            elif "surveyed" in answer:
                key, gate = answer["surveyed"], answer["gate"]
                if gate["message"] != "surveyed":
                    why = gate["cases"][0]["message"] or gate["message"] or "it is skipped"
                    self._not_compared(self._name(gate["defect"]), gate["id"], why)
                    continue
                if key not in seats:
                    seats[key] = _Seat(key, answer["pattern"], answer["xfail"])
                    self._seats[_judging(self._name(gate["defect"]), gate["cases"][0], calls)] = seats[key]
                seats[key].cases += gate["cases"]
        if not (self._seats or self._left_out or self._copy.trouble):
            self._outcome.notice("not-compared", "", "No gate was found at the base.")

    def _name(self, defect: str) -> str:
        return self._renames.get(folded(defect), defect)

    def _questions(self) -> Iterable[_Question]:
        matches = match([*self._seats], [new for new in self._today if new.sha256])
        named = self._named_files()
        no_files = {(new.defect, new.test) for new in self._today if not new.sha256}
        for old, found in matches.pairs.items():
            yield from (_Question(old, [new]) for new in named[old])
            found = list({new.sha256: new for new in found}.values())
            if any(new.sha256 not in self._store.files for new in found):
                self._not_compared(old.defect, old.test, "its candidate changed or went after it was judged")
            elif found and not (len(found) == 1 and found[0].sha256 in {new.sha256 for new in named[old]}):
                yield _Question(old, found)
            elif not found and not named[old]:
                if (old.defect, old.test) in no_files:
                    self._not_compared(old.defect, old.test, "today's candidate is no file")
                elif not (guesses := self._guesses(old, matches.pairs)):
                    self._not_compared(old.defect, old.test, _UNMATCHED)
                else:
                    yield from guesses
        asked = {(old.function, new.sha256) for old in named for new in named[old] + matches.pairs[old]}
        for new, old in matches.newcomers.items():
            if new.sha256 in self._store.files and (new.function, new.sha256) not in asked:
                yield _Question(old, [new], is_newcomer=not self._has_new_limits(old, matches.pairs[old]))

    def _guesses(self, old: Judging, pairs: Mapping[Judging, list[Judging]]) -> list[_Question]:
        """For a removed test. If no two builds are alike, bytes cannot tell who shared its candidate."""
        return [
            _Question(old, found, if_it_passes=other)
            for other, found in pairs.items()
            if (other.defect, other.parameters, other.suffix) == (old.defect, old.parameters, old.suffix)
            and not (old.is_lasting or other.is_lasting)
            and found
            and all(each.sha256 in self._store.files for each in found)
            and self._store.keep(self._copy.made(other.path), other.sha256)
        ]

    def _named_files(self) -> dict[Judging, list[Judging]]:
        """Today's files at the paths that the base's gates name, even if no gate looks there any more."""
        owned = {(old.defect, old.function, self._root / old.path) for old in self._seats}
        named: dict[Judging, list[Judging]] = {}
        listed: dict[tuple[str, str, str], Judging] = {}
        judged_at: dict[str, list[Judging]] = {}
        for new in self._today:
            judged_at.setdefault(new.path, []).append(new)
        for old, seat in self._seats.items():
            paths = [self._root / old.path] if old.is_lasting else []
            is_first = listed.setdefault((old.defect, old.function, seat.pattern), old) is old
            for path in map(Path, self._todays_files.get(seat.pattern, ()) if is_first else ()):
                if (old.defect, old.function, path) not in owned:
                    owned.add((old.defect, old.function, path))
                    paths.append(path)
            named[old] = []
            for path in paths:
                shown = self._corpus.relative(path)
                judged = [new for new in judged_at.get(shown, ()) if new.sha256]
                # Tests may take turns to write one file. Then only the matching can tell whose was which.
                if len({new.sha256 for new in judged}) > 1:
                    continue
                sha256 = judged[0].sha256 if judged else sha256_if_readable(path)
                if self._store.keep(path, sha256):
                    named[old].append(Judging(old.defect, "", 0, shown, sha256, is_lasting=True))
        return named

    def _has_new_limits(self, old: Judging, found: Sequence[Judging]) -> bool:
        before = _limits(self._seats[old].cases)
        return bool(before) and not before <= _limits(self._today[new][1] for new in found)

    def _is_settled(self, question: _Question) -> bool:
        """The survey saw it pass these very bytes, or today's run fails on them anyway."""
        old, seat = question.old, self._seats[question.old]
        hashes = {new.sha256 for new in question.options}
        if old.sha256 in hashes and all(case["candidate"] == "passed" for case in seat.cases):
            return True
        return any(
            case["candidate"] in ("failed", "not-run") and (seat.xfail or not gate.get("excused"))
            for sha256 in hashes
            for gate, case in self._today_by_bytes.get((old.defect, sha256), ())
        )

    def _judge(self, question: _Question, answers: Sequence[Mapping[str, Any]]) -> None:
        old = question.old
        red = [(new, each) for new, each in zip(question.options, answers, strict=True) if each["red"]]
        if not red:
            if why := next((each["why"] for each in answers if each["why"]), ""):
                self._not_compared(old.defect, old.test, why)
            return
        new, answer = red[0]
        whose = "" if new.test == answer["test"] else f" of {new.test}"
        candidate = new.path if new.is_lasting else f"today's candidate{whose}"
        fact = f"The base's {answer['test']} is red on {candidate}: {evidence(answer['red']).rstrip('.')}."
        if question.is_newcomer:
            self._outcome.notice(
                "not-compared", old.defect, f"{fact} That case is new, and may have its own limit."
            )
        elif len(red) < len(answers):
            self._outcome.notice("not-compared", old.defect, f"{fact} That may be another test's candidate.")
        else:
            self._outcome.loosened(old.defect, f"{fact} No gate is red on it today.")

    def _not_compared(self, defect: str, gate: str, why: str) -> None:
        first_line = self._copy.without_its_path(why).strip().partition("\n")[0].rstrip(".")
        self._left_out.setdefault((defect, first_line), {})[gate] = None


def _judging(defect: str, case: CaseResult, calls: Counter[tuple[str, str]]) -> Judging:
    calls[defect, case["id"]] += 1
    references = frozenset(filter(_is_lasting, case["references"]))
    call = calls[defect, case["id"]]
    return Judging(
        defect, case["id"], call, case["path"], case["sha256"], _is_lasting(case["path"]), references
    )


def _is_lasting(path: str) -> bool:
    return bool(path) and not Path(path).is_absolute() and not path.startswith(f"{state.FOLDER}/")


def _limits(cases: Iterable[CaseResult]) -> set[tuple[str, float]]:
    return {(each["bound"], each["limit"]) for case in cases for each in case["measurements"]}
