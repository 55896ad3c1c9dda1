"""Runs the base's gates as far as a change calls for, and hands their answers to `verdicts.weakening`."""

from __future__ import annotations

import os
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pytest

from ..corpus.names import folded
from ..fingerprint import SuiteCode, function_of
from ..sandbox import Run, Scratch
from ..shell import command
from ..text import clipped, one_line
from ..verdicts.failures import Failure, missing_name
from ..verdicts.results import CaseResult, GateResult, Trial
from ..verdicts.weakening import gates as rules
from ..verdicts.weakening.gates import Answer, Case, CaseId, Question
from ..verdicts.weakening.records import Records
from .child import Collected, Ended, Failed, Judged, Message, Request, Tried
from .dependencies import Dependencies
from .differences import Differences
from .lfs import sha256_if_readable
from .runs import Runs

_EXCEPTION = re.compile(r"(?!AssertionError)(\w+(?:Error|Exception)|StopIteration|SystemExit)(?::|$)")
_NO_CANDIDATE = re.compile(r"The candidate .* does not exist")


class GateComparison:
    """Compares the base's gates with today's, in at most two child runs that prove nothing.

    The first has the base's tests and today's source. It is left out if no test, helper or reference that a
    gate depends on has changed, since today's run was then that very run. The second has the whole base, and
    each gate is handed today's candidate. It is needed only for a gate on files, and only if the source
    changed or today's candidate is not the one that the base's test made.
    """

    def __init__(
        self,
        config: pytest.Config,
        scratch: Scratch,
        base: Differences,
        records: Records,
        gates: Sequence[GateResult],
    ) -> None:
        self._base, self._records, self._comparison, self._gates = base, records, records.comparison, gates
        self._names = {folded(name): name for name in base.today.names()}
        self._names |= {folded(old): new for old, new in records.names.items()}
        results = [case for gate in gates for case in gate["cases"]]
        references = {name for case in results for name in case["references"]}
        self._candidates = {case["path"] for case in results} - references
        gate_files = {case["id"].partition("::")[0] for case in results}
        self._dependencies = Dependencies(
            base, gate_files, references, map(str, config.invocation_params.args)
        )
        # A reference that a person has approved is the base's reference too, and nothing else is excused.
        approved = [name for name, sha in records.approved if sha256_if_readable(base.root / name) == sha]
        self._changed = base.changed.keys() - approved
        self._needed = self._dependencies.among(self._changed - self._candidates)
        self._changed = {name for name in self._changed if name in self._needed or not name.startswith("../")}
        self._runs = Runs(config, scratch, base, self._changed)
        self._request = Request([base.root / name for name in self._dependencies.gate_files], self._names)
        self._touched: set[str] = set()
        """The base's test functions that met changed data, which their fingerprints may not show."""

    def run(self) -> None:
        if self._records.replaced:
            self._check_replacements()
        if not (self._needed and self._records.names):
            return
        is_test = self._dependencies.is_of_the_tests
        source = {name for name in self._needed if not is_test(name)}
        cases = self._on_todays_source() if self._needed - source else self._today
        questions = rules.questions(cases, [*self._today, *self._unjudged_files(cases)])
        questions = [
            each for each in questions if each.case.answer.outcome != "red" and (source or each.is_new_input)
        ]
        answers = self._on_todays_candidates(questions) if questions else {}
        rules.judge(cases, answers, self._has_changed, self._comparison)
        self._show_what_was_missing()

    @cached_property
    def _today_code(self) -> SuiteCode:
        return SuiteCode(self._base.root, self._base.read_today, self._base.today.names(), self._candidates)

    @cached_property
    def _base_code(self) -> SuiteCode:
        def read(name: str) -> bytes | None:
            return self._base.read(name) if name in self._changed else self._base.read_today(name)

        return SuiteCode(self._base.corpus.root, read, self._records.names, self._candidates)

    @cached_property
    def _today(self) -> list[Case]:
        cases = []
        numbers: Counter[tuple[str, str]] = Counter()
        for gate in self._gates:
            defect = self._names.get(folded(gate["defect"]), gate["defect"])
            for result in gate["cases"]:
                own = CaseId(result["id"], defect, numbers[result["id"], defect])
                numbers[result["id"], defect] += 1
                if result["candidate"] == "passed":
                    cases.append(self._case(own, self._today_code, Answer("passed"), result))
        return cases

    def _case(self, own: CaseId, code: SuiteCode, answer: Answer, result: CaseResult) -> Case:
        function = function_of(own.test)
        references = (
            self._base.renamed.get(name, name) for name in result["references"] if rules.is_lasting(name)
        )
        limits = frozenset((each["bound"], each["limit"]) for each in result["measurements"])
        case = Case(own, function, code.outline(function).digest, answer, result["path"], result["sha256"])
        return replace(case, references=frozenset(references), limits=limits)

    def _on_todays_source(self) -> list[Case]:
        """Run the base's tests, and give a case for each gate that they have or should have had."""
        base, is_test = self._base, self._dependencies.is_of_the_tests
        forwarded = [old for old in base.renamed if old in self._changed and not is_test(old)]
        undone = set(filter(is_test, self._changed)) - {base.renamed[old] for old in forwarded}
        data = {name for name in undone if not name.endswith(".py") and name not in base.renamed}
        watched = frozenset(map(posixpath.basename, data - self._candidates))
        run = self._runs.run(self._request._replace(watched=watched), base.corpus, undone, forwarded)
        cases, answered = [], set()
        for message in run.messages:
            if isinstance(message, Ended) and message.read_changed_data:
                self._touched.add(function_of(message.test))
            if not isinstance(message, Judged):
                continue
            answered.add(message.id)
            [result] = message.gate["cases"]
            case = self._case(message.id, self._base_code, self._own_answer(message.gate), result)
            if result["path"] in undone:
                # That was the base's candidate, which lies among the tests. Today's comes later.
                case = replace(case, answer=Answer("passed"))
            if message.faced and not self._is_released(case, message.faced):
                cases.append(case)
        for test, why in self._unanswered(run):
            cases += [
                case for case in self._stand_ins(test, why, answered) if not self._is_released(case, ())
            ]
        return self._with_leaks(cases, run)

    def _own_answer(self, gate: GateResult) -> Answer:
        [result] = gate["cases"]
        if result["candidate"] == "passed":
            return Answer("passed")
        if result["candidate"] != "failed":
            return Answer("no-answer", self._tidied(gate["message"] or result["message"] or "it is skipped"))
        if _NO_CANDIDATE.match(result["message"]):
            return Answer("no-candidate", self._tidied(result["message"]))
        return self._failure(result["message"], "red")

    def _failure(self, message: str, otherwise: rules.Outcome) -> Answer:
        """`otherwise` is the outcome if the message names no exception."""
        if not (exception := _EXCEPTION.match(message)):
            return Answer(otherwise, self._tidied(message))
        is_test = self._dependencies.is_of_the_tests
        modules = [name for name in self._changed if name.endswith(".py") and not is_test(name)]
        today, then = (
            {name: read(name) for name in modules} for read in (self._base.read_today, self._base.read)
        )
        is_missing = missing_name(Failure(exception[1], message), today, then)
        return Answer("no-answer" if is_missing else "crashed", self._tidied(message))

    def _tidied(self, message: str) -> str:
        """A checker's first line is a headline, and its second the worst finding."""
        lines = message.replace(f"{self._base.root}{os.sep}", "").strip().splitlines()
        return clipped(one_line(" ".join(line for line in lines[:2] if line.strip()[:1] != "+")), 300).rstrip(
            "."
        )

    def _is_released(self, case: Case, faced: Collection[str]) -> bool:
        """A case that cannot run any more may be dropped, once all that it faced has been retired."""
        retired = self._records.retired.get(case.id.defect, {})
        today = self._today_by_test.get(case.function, [])
        if (
            case.answer.outcome in ("passed", "red")
            or not retired
            or any(each.id == case.id for each in today)
        ):
            return False
        if faced:
            return all(map(retired.get, faced))
        # It did not get far enough to tell. One case of a test that lives on faces only some of them.
        return (any if today else all)(retired.values())

    def _unanswered(self, run: Run[Request, Message]) -> Iterator[tuple[str, str]]:
        """The tests, or functions, that may not have reached all their gates, and why."""
        ending = f"pytest {run.ending}"
        failed = {each.node: each.why for each in reversed(run.messages) if isinstance(each, Failed)}
        ended = {each.test for each in run.messages if isinstance(each, Ended)}
        collected = next((each.tests for each in run.messages if isinstance(each, Collected)), None)
        for test in collected or ():
            if test in failed or test not in ended:
                yield test, failed.get(test, ending)
        for file in sorted(self._dependencies.gate_files):
            whys = (why for node, why in failed.items() if f"{file}/".startswith(f"{node}/") or node in ".")
            if why := next(whys, ending if collected is None else ""):
                yield from ((function, why) for function in self._base_code.gates_in(file))

    def _stand_ins(self, test: str, why: str, answered: Collection[CaseId]) -> list[Case]:
        """A case for each gate that a test did not reach. Today's version of it tells which they are."""
        function = function_of(test)
        outline = self._base_code.outline(function)
        blank = Case(CaseId(test, ""), function, outline.digest, self._failure(why, "no-answer"))
        alike = self._today_by_test.get(function) or self._today_by_test.get(outline.digest, [])
        ids = [
            CaseId(function + each.parameters, each.id.defect, each.id.number)
            for each in alike
            if test == function or each.parameters == blank.parameters
        ]
        named = {self._names[folded(defect)] for defect in outline.defects}
        ids += [CaseId(test, defect) for defect in sorted(named - {each.defect for each in ids})]
        if not ids and all(each.test != test for each in answered):
            return [blank]
        return [replace(blank, id=each) for each in ids if each not in answered]

    @cached_property
    def _today_by_test(self) -> dict[str, list[Case]]:
        """By their function, and by its fingerprint."""
        cases: dict[str, list[Case]] = {}
        for case in self._today:
            cases.setdefault(case.function, []).append(case)
            cases.setdefault(case.fingerprint, []).append(case)
        return cases

    def _with_leaks(self, cases: list[Case], run: Run[Request, Message]) -> list[Case]:
        """A pass means nothing if today's version of a changed file got into the run."""
        if not (leak := self._leak(run)):
            return cases
        doubt = Answer("no-answer", leak)
        return [replace(case, answer=doubt) if case.answer.outcome == "passed" else case for case in cases]

    def _leak(self, run: Run[Request, Message]) -> str:
        names = (self._base.today.relative(Path(note.subject)) for note in run.notes if note.kind == "leak")
        if not (name := next((each for each in names if each not in self._candidates), "")):
            return ""
        leak = f"it read today's {name} by its absolute path"
        self._comparison.notice("not-compared", "", f"The run of the base's gates is in doubt: {leak}.")
        return leak

    def _unjudged_files(self, cases: Sequence[Case]) -> Iterator[Case]:
        """Today's version of each candidate among the tests, in case no gate looks at it any more."""
        for case in cases:
            is_unjudged = case.path in self._changed and case.path not in self._candidates
            if is_unjudged and (sha256 := sha256_if_readable(self._base.root / case.path)):
                yield replace(case, sha256=sha256)

    def _on_todays_candidates(self, questions: Sequence[Question]) -> dict[Question, list[Answer]]:
        base = self._base
        # Tests may take turns to write one file, and then it holds only the last one's candidate.
        files = {(each.path, each.sha256) for question in questions for each in question.candidates}
        intact = {(path, sha256) for path, sha256 in files if sha256_if_readable(base.root / path) == sha256}
        asked: dict[CaseId, list[Path]] = {}
        for question in questions:
            for each in question.candidates:
                if (each.path, each.sha256) in intact:
                    asked.setdefault(question.case.id, []).append(base.root / each.path)
        if not asked:
            return {}
        # A new file that a glob of the base matches must be there, or it would have no case.
        undone = {name for name in self._changed if base.changed[name] or name not in self._candidates}
        run = self._runs.run(self._request._replace(candidates=asked), base.corpus, undone)
        self._leak(run)
        tried = {(each.id, each.file): each.trial for each in run.messages if isinstance(each, Tried)}
        whys = {each.node: each.why for each in reversed(run.messages) if isinstance(each, Failed)}

        def answer(case: Case, candidate: Case) -> Answer:
            if trial := tried.get((case.id, base.root / candidate.path)):
                return self._trial_answer(trial)
            return Answer(
                "no-answer", self._tidied(whys.get(case.id.test, "it did not reach today's candidate"))
            )

        return {
            question: [answer(question.case, each) for each in question.candidates]
            for question in questions
            if all((each.path, each.sha256) in intact for each in question.candidates)
        }

    def _trial_answer(self, trial: Trial) -> Answer:
        if trial["outcome"] == "error":
            return Answer("no-answer", self._tidied(trial["message"]))
        return (
            Answer("red", self._tidied(trial["message"])) if trial["outcome"] == "red" else Answer("passed")
        )

    def _has_changed(self, case: Case) -> bool:
        file = case.function.partition("::")[0]
        functions = {each.function for each in self._today}
        functions.update(self._today_code.gates_in(self._base.renamed.get(file, file)))
        outline = self._base_code.outline(case.function)
        same = [each for each in functions if self._today_code.outline(each).digest == outline.digest]
        if case.answer.outcome == "crashed":
            # A crash is no matter of names, so another name may be all that keeps today's test from it.
            same = [each for each in same if self._today_code.outline(each).spelling == outline.spelling]
        references = {
            name for each in self._today_by_test.get(outline.digest, ()) for name in each.references
        }
        edited = (name for name in references & self._changed if self._base.changed[name])
        return not same or case.function in self._touched or any(edited)

    def _check_replacements(self) -> None:
        run = self._runs.run(self._request._replace(replaced=self._records.replaced), self._base.today)
        gates = [message.gate for message in run.messages if isinstance(message, Judged)]
        rules.judge_replacements(gates, self._comparison)

    def _show_what_was_missing(self) -> None:
        base, notice = self._base, self._comparison.notice
        for name in sorted(self._needed):
            if base.changed[name] and base.export.folder / str(base.changed[name]) in base.pointers:
                fetch = command("git", "lfs", "fetch", "origin", base.export.commit)
                notice("not-compared", "", f"Git LFS cannot download the base's {name}. Run: {fetch}")
            elif name in base.unfetched:
                notice("not-compared", "", f"The base's commit of the submodule {name} is not in this clone.")
