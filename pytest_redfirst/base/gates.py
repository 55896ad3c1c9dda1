"""Runs the base's gates as far as a change calls for, and hands their answers to `verdicts.weakening`."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pytest

from ..corpus.names import folded
from ..sandbox import Run, Scratch
from ..shell import command
from ..verdicts.results import GateResult
from ..verdicts.weakening import gates as rules
from ..verdicts.weakening.gates import Answer, Case, CaseId, Question
from ..verdicts.weakening.records import Records
from .cases import Cases
from .child import Failed, Judged, Message, Request, Tried
from .dependencies import Dependencies
from .differences import Differences
from .lfs import sha256_if_readable
from .runs import Runs


class GateComparison:
    """Compares the base's gates with today's, in at most two child runs that prove nothing.

    The first has the base's tests and today's source. It is left out if no test, helper or reference that a
    gate depends on has changed, since today's run was then that very run. The second has the whole base, and
    each gate is handed today's candidate. It is needed only for a gate on files, and only if the source
    changed or today's candidate is not the one that the base's test made.

    A gate on code or on an object cannot be handed a candidate. If it reads a constant of the source that has
    changed, which may be its limit, the first run is also made with the base's value. A change that
    replaces a rejected artifact takes one more run, of today's gates on the old artifact.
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
        # A reference that a person has approved is the base's reference too, and nothing else is excused.
        approved = {name for name, sha in records.approved if sha256_if_readable(base.root / name) == sha}
        self._dependencies = Dependencies(base, gates, approved, map(str, config.invocation_params.args))
        self._runs = Runs(config, scratch, base, self._dependencies.changed)
        names = {folded(name): name for name in base.today.names()}
        names |= {folded(old): new for old, new in records.names.items()}
        self._request = Request([base.root / name for name in self._dependencies.gate_files], names)

    @cached_property
    def _cases(self) -> Cases:
        return Cases(self._base, self._dependencies, self._gates, self._request.names)

    def run(self) -> None:
        if self._records.replaced:
            run = self._runs.run(self._request._replace(replaced=self._records.replaced), self._base.today)
            gates = [message.gate for message in run.messages if isinstance(message, Judged)]
            rules.judge_replacements(gates, self._comparison)
        needed = self._dependencies.needed
        if not (needed and self._records.names):
            return
        tests, today = set(filter(self._dependencies.is_of_the_tests, needed)), self._cases.today
        cases = self._on_todays_source() if tests else today
        if constants := self._cases.changed_constants([case for case in cases if not case.sha256]):
            again = self._on_todays_source(constants)
            reds = {case.id: case for case in again if case.answer.outcome == "red" and not case.sha256}
            cases = [reds.get(case.id, case) for case in cases]
        cases = rules.without_the_retired(cases, today, self._records.retired)
        cases = rules.without_the_failing(cases, today, self._cases.failing)
        questions = [
            each
            for each in rules.questions(cases, [*today, *self._unjudged_files(cases)])
            if each.case.answer.outcome != "red" and (needed - tests or each.is_new_input)
        ]
        rules.judge(cases, self._on_todays_candidates(questions), self._cases.has_changed, self._comparison)
        self._show_what_was_missing()

    def _on_todays_source(self, constants: Mapping[str, Sequence[str]] | None = None) -> list[Case]:
        base, changed, is_test = self._base, self._dependencies.changed, self._dependencies.is_of_the_tests
        forwarded = [old for old in base.renamed if old in changed and not is_test(old)]
        undone = set(filter(is_test, changed)) - {base.renamed[old] for old in forwarded}
        data = {name for name in undone if not name.endswith(".py") and name not in base.renamed}
        watched = frozenset(map(posixpath.basename, data - self._dependencies.candidates))
        run = self._runs.run(
            self._request._replace(watched=watched), base.corpus, undone, forwarded, constants
        )
        leak = self._leak(run)

        def settled(case: Case) -> Case:
            file = base.file(case.path) if case.path in undone else None
            if file and sha256_if_readable(file) == case.sha256:
                # That was the base's own candidate, which lies among the tests. Today's comes later.
                case = replace(case, answer=Answer("passed"))
            is_in_doubt = leak and case.answer.outcome == "passed"
            return replace(case, answer=Answer("no-answer", leak)) if is_in_doubt else case

        return list(map(settled, self._cases.of_run(run)))

    def _unjudged_files(self, cases: Sequence[Case]) -> Iterator[Case]:
        """Today's version of each candidate among the tests, in case no gate looks at it any more."""
        unjudged = self._dependencies.changed - self._dependencies.candidates
        for case in cases:
            if case.path in unjudged and (sha256 := sha256_if_readable(self._base.root / case.path)):
                yield replace(case, sha256=sha256)

    def _on_todays_candidates(self, questions: Sequence[Question]) -> dict[Question, list[Answer]]:
        base, dependencies = self._base, self._dependencies
        # Tests may take turns to write one file, and then it holds only the last one's candidate.
        paths = {each.path for question in questions for each in question.candidates}
        hashes = {path: sha256_if_readable(base.root / path) for path in paths}
        questions = [q for q in questions if all(hashes[each.path] == each.sha256 for each in q.candidates)]
        if not questions:
            return {}
        asked: dict[CaseId, list[Path]] = {}
        for question in questions:
            asked.setdefault(question.case.id, []).extend(
                base.root / each.path for each in question.candidates
            )
        # A new file that a glob of the base matches must be there, or it would have no case.
        undone = {
            name for name in dependencies.changed if base.changed[name] or name not in dependencies.candidates
        }
        run = self._runs.run(self._request._replace(candidates=asked), base.corpus, undone)
        self._leak(run)
        tried = {(each.id, each.file): each.trial for each in run.messages if isinstance(each, Tried)}
        whys = {each.node: each.why for each in reversed(run.messages) if isinstance(each, Failed)}

        def answer(case: Case, candidate: Case) -> Answer:
            if trial := tried.get((case.id, base.root / candidate.path)):
                return self._cases.trial_answer(trial)
            return self._cases.answer(
                "no-answer", whys.get(case.id.test, "it did not reach today's candidate")
            )

        return {each: [answer(each.case, candidate) for candidate in each.candidates] for each in questions}

    def _leak(self, run: Run[Request, Message]) -> str:
        """How today's version of a changed file got into the run, if it did. Then a pass means little."""
        names = (self._base.today.relative(Path(note.subject)) for note in run.notes if note.kind == "leak")
        if not (name := next((each for each in names if each not in self._dependencies.candidates), "")):
            return ""
        leak = f"it read today's {name} by its absolute path"
        self._comparison.notice("not-compared", "", f"The run of the base's gates is in doubt: {leak}.")
        return leak

    def _show_what_was_missing(self) -> None:
        base, notice = self._base, self._comparison.notice
        for name in sorted(self._dependencies.needed):
            if (old := base.changed[name]) and base.export.folder / old in base.pointers:
                fetch = command("git", "lfs", "fetch", "origin", base.export.commit)
                notice("not-compared", "", f"Git LFS cannot download the base's {name}. Run: {fetch}")
            elif name in base.unfetched:
                notice("not-compared", "", f"The base's commit of the submodule {name} is not in this clone.")
