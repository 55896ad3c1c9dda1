"""From the results of today's gates, and the messages of the base's, to the cases that the rules judge."""

from __future__ import annotations

import os
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from ..corpus.names import folded
from ..fingerprint import SuiteCode, function_of
from ..sandbox import Run
from ..text import clipped, one_line
from ..verdicts.failures import Failure, missing_name
from ..verdicts.results import CaseResult, GateResult, Trial, gate_failed
from ..verdicts.weakening.gates import Answer, Case, CaseId, Outcome, is_lasting
from .child import Collected, Ended, Failed, Judged, Message, Request
from .dependencies import Dependencies
from .differences import CONFIGURATION, Differences

_EXCEPTION = re.compile(r"(?!AssertionError)(\w+(?:Error|Exception)|StopIteration|SystemExit)(?::|$)")
_NO_CANDIDATE = re.compile(r"The candidate .* does not exist")
_LONGEST_MESSAGE = 300


class Cases:
    """Holds today's cases, makes the base's from a run, and tells whether one of those has changed."""

    def __init__(
        self,
        base: Differences,
        dependencies: Dependencies,
        gates: Sequence[GateResult],
        names: Mapping[str, str],
    ) -> None:
        """`names` has today's name for each folded name of a defect, the base's or today's."""
        self._base, self._dependencies, self._names = base, dependencies, names
        self._today_code = SuiteCode(base.root, base.read_today, names, dependencies.candidates)
        self._base_code = SuiteCode(base.corpus.root, self._read_base, names, dependencies.candidates)
        self._met_changed_data: set[str] = set()
        self.today: list[Case] = []
        """Those that pass."""
        self.failing: list[Case] = []
        numbers: Counter[tuple[str, str]] = Counter()
        for gate in gates:
            defect = names.get(folded(gate["defect"]), gate["defect"])
            for result in gate["cases"]:
                own = CaseId(result["id"], defect, numbers[result["id"], defect])
                numbers[result["id"], defect] += 1
                if gate_failed(gate):
                    self.failing.append(self._case(own, self._today_code, Answer("red"), result))
                elif result["candidate"] == "passed":
                    self.today.append(self._case(own, self._today_code, Answer("passed"), result))
        self._alike: dict[str, list[Case]] = {}
        """Today's cases, by their function and also by its fingerprint."""
        for case in self.today:
            self._alike.setdefault(case.function, []).append(case)
            self._alike.setdefault(case.fingerprint, []).append(case)

    def of_run(self, run: Run[Request, Message]) -> list[Case]:
        """A case for each gate that the base's tests reached, or should have reached."""
        cases, answered = [], set()
        for message in run.messages:
            if isinstance(message, Ended) and message.read_changed_data:
                self._met_changed_data.add(function_of(message.test))
            elif isinstance(message, Judged):
                answered.add(message.id)
                [result] = message.gate["cases"]
                case = self._case(message.id, self._base_code, self._own_answer(message.gate), result)
                if message.faced != ():
                    cases.append(replace(case, faced=message.faced or ()))
        for test, why in self._unanswered(run):
            cases += self._placeholders(test, why, answered)
        return cases

    def has_changed(self, case: Case) -> bool:
        """Whether today's tests lack this gate of the base, names and formatting aside."""
        file = case.function.partition("::")[0]
        outline = self._base_code.outline(case.function)
        functions = {each.function for each in self._alike.get(outline.digest, ())}
        # A gate that is skipped on this system is in no result.
        functions.update(self._today_code.gates_in(self._base.renamed.get(file, file)))
        same = [each for each in map(self._today_code.outline, functions) if each.digest == outline.digest]
        if case.answer.outcome == "crashed":
            if self._has_new_setup_and_source:
                return True
            # The bug may be a crash, and another name all that keeps today's test from it.
            same = [each for each in same if each.spelling == outline.spelling]
        # Snapshot plugins name their files or folders after the module.
        snapshot = re.compile(rf"\b{re.escape(posixpath.basename(file).removesuffix('.py'))}\b")
        references = {name for each in self._alike.get(outline.digest, ()) for name in each.references}
        has_other_data = any(name in references or snapshot.search(name) for name in self._edited_data)
        return not same or has_other_data or case.function in self._met_changed_data

    def changed_constants(self, cases: Sequence[Case]) -> dict[str, list[str]]:
        """By file, the base's assignments that these cases read from the source, where today's differ."""
        kept = {each for case in self.today for each in self._today_code.outline(case.function).constants}
        found: dict[str, list[str]] = {}
        for function in dict.fromkeys(case.function for case in cases):
            for file, assignment in self._base_code.outline(function).constants:
                name = self._base.renamed.get(file, file)
                if file in self._dependencies.changed and (name, assignment) not in kept:
                    found.setdefault(name, []).append(assignment)
        return found

    def trial_answer(self, trial: Trial) -> Answer:
        outcomes: dict[str, Outcome] = {"green": "passed", "red": "red", "error": "no-answer"}
        return self.answer(outcomes[trial["outcome"]], trial["message"])

    def answer(self, outcome: Outcome, message: str) -> Answer:
        """Keeps two lines of the message: a checker's headline and its worst finding."""
        lines = message.replace(f"{self._base.root}{os.sep}", "").strip().splitlines()[:2]
        gist = one_line(" ".join(line for line in lines if not line.lstrip().startswith("+")))
        return Answer(outcome, clipped(gist, _LONGEST_MESSAGE).rstrip("."))

    def _read_base(self, name: str) -> bytes | None:
        return self._base.read(name) if name in self._dependencies.changed else self._base.read_today(name)

    @cached_property
    def _edited_data(self) -> list[str]:
        base, dependencies = self._base, self._dependencies
        edited = (name for name in dependencies.needed if base.changed[name] and name not in base.renamed)
        return [name for name in edited if dependencies.is_of_the_tests(name) and not name.endswith(".py")]

    @cached_property
    def _has_new_setup_and_source(self) -> bool:
        """Whether the tests may now switch something on that today's source needs, with no gate naming it."""
        dependencies = self._dependencies

        def is_setup(name: str) -> bool:
            if dependencies.is_test_module(name):
                return self._today_code.effects(name) != self._base_code.effects(name)
            return name.endswith((".py", *CONFIGURATION))

        tests = set(filter(dependencies.is_of_the_tests, dependencies.needed))
        return bool(dependencies.needed - tests) and any(map(is_setup, tests))

    @cached_property
    def _changed_source(self) -> list[dict[str, bytes | None]]:
        """Today's version of its modules, and the base's."""
        dependencies = self._dependencies
        modules = [name for name in dependencies.changed if name.endswith(".py")]
        modules = [name for name in modules if not dependencies.is_of_the_tests(name)]
        return [{name: read(name) for name in modules} for read in (self._base.read_today, self._base.read)]

    def _case(self, own: CaseId, code: SuiteCode, answer: Answer, result: CaseResult) -> Case:
        function, renamed = function_of(own.test), self._base.renamed
        return Case(
            own,
            function,
            code.outline(function).digest,
            answer,
            result["path"],
            result["sha256"],
            frozenset(renamed.get(name, name) for name in filter(is_lasting, result["references"])),
            frozenset((each["bound"], each["limit"]) for each in result["measurements"]),
        )

    def _own_answer(self, gate: GateResult) -> Answer:
        [result] = gate["cases"]
        if result["candidate"] == "passed":
            return Answer("passed")
        if result["candidate"] != "failed":
            return self.answer("no-answer", gate["message"] or result["message"] or "it is skipped")
        return self._failure(
            result["message"], "no-candidate" if _NO_CANDIDATE.match(result["message"]) else "red"
        )

    def _failure(self, message: str, outcome: Outcome) -> Answer:
        """The outcome stands unless the message is that of an exception."""
        if exception := _EXCEPTION.match(message):
            today, then = self._changed_source
            outcome = "no-answer" if missing_name(Failure(exception[1], message), today, then) else "crashed"
        return self.answer(outcome, message)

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
            holders = [node for node in failed if f"{file}/".startswith(f"{node}/") or node in ("", ".")]
            if holders or collected is None:
                why = failed[holders[0]] if holders else ending
                yield from ((function, why) for function in self._base_code.gates_in(file))

    def _placeholders(self, test: str, why: str, answered: Collection[CaseId]) -> list[Case]:
        """A case for each gate that a test did not reach. Today's version of it tells which they are."""
        function = function_of(test)
        outline = self._base_code.outline(function)
        blank = Case(CaseId(test, ""), function, outline.digest, self._failure(why, "no-answer"))
        ids = [
            each.id._replace(test=function + each.parameters)
            for each in self._alike.get(function) or self._alike.get(outline.digest, [])
            if test == function or each.parameters == blank.parameters
        ]
        named = {self._names[defect] for defect in outline.defects}
        ids += [CaseId(test, defect) for defect in sorted(named - {each.defect for each in ids})]
        if not ids and all(each.test != test for each in answered):
            return [blank]
        return [replace(blank, id=each) for each in ids if each not in answered]
