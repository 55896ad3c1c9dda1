"""Runs the base's gates as far as a change calls for, and hands their answers to `verdicts.weakening`."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pytest

from ..corpus.names import folded
from ..corpus.sources import Changes
from ..sandbox import Run, Scratch
from ..shell import command
from ..verdicts.results import GateResult
from ..verdicts.weakening import gates as rules
from ..verdicts.weakening.gates import Answer, Case, CaseId, Question
from ..verdicts.weakening.records import Records
from .cases import Cases
from .child import Failed, Judged, Message, Request, Tried, Wrote
from .dependencies import Dependencies
from .differences import Differences
from .lfs import sha256_if_readable
from .runs import Runs
from .start import Start


class GateComparison:
    """Compares the base's gates with today's, in at most two child runs that prove nothing.

    The first has the base's tests and today's source. It is left out if no test, helper or reference that a
    gate depends on has changed, since today's run was then that very run. The second has the whole base, and
    each gate is handed today's candidate. It is needed only for a gate on files, and only if the source
    changed or today's candidate is not the one that the base's test made.

    A gate on code or on an object cannot be handed a candidate. If it reads a constant of the source that has
    changed, which may be its limit, the first run is also made with the base's value. A change that
    replaces a rejected artifact takes one more run, of today's gates on the old artifact.

    The copy is made after today's tests have run, so it holds whatever they wrote. A pass on such a candidate
    counts only if the base's tests write it too. If they do not, they are run again without those files.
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
        options = map(str, config.invocation_params.args)
        self._dependencies = Dependencies(base, gates, approved, options, config.option.plugins)
        self._start = start = Start.of(config)
        for name in filter(self._dependencies.is_plugin, self._dependencies.changed):
            start.forget_variables(base.read_today(name) or b"", base.read(name) or b"")
        self._runs = Runs(config, scratch, base, self._dependencies.changed, start)
        lasting = filter(rules.is_lasting, self._dependencies.candidates)
        self._written = {name for name in lasting if start.was_written(base.root / name)}
        """The candidates that today's tests wrote."""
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
        needed = self._dependencies.needed | self._possible_writers()
        if not (needed and self._records.names):
            return
        tests, today = set(filter(self._dependencies.is_of_the_tests, needed)), self._cases.today
        cases = self._on_their_own_files() if tests else today
        if constants := self._cases.changed_constants([case for case in cases if not case.sha256]):
            again, _ = self._on_todays_source(self._request, constants)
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

    def _possible_writers(self) -> set[str]:
        """The changed test modules, if a candidate was written while no module with gates was running."""
        dependencies = self._dependencies
        writers = (self._start.writers(self._base.root / name, surely=True) for name in self._written)
        if all(each and each <= dependencies.gate_files for each in writers):
            return set()
        return set(filter(dependencies.is_test_module, dependencies.changed))

    def _on_their_own_files(self) -> list[Case]:
        """The base's cases on today's source, where none passes on a file that only today's tests write."""
        base, request = self._base, self._request._replace(written=sorted(self._written))
        cases, unwritten = self._on_todays_source(request)
        suspects = {
            case.id: case for case in cases if case.answer.outcome == "passed" and case.path in unwritten
        }
        if not suspects:
            return cases
        # The base's tests may build only what is missing, or in a test that is no gate.
        writers = {module for name in unwritten for module in self._start.writers(base.root / name)}
        writers |= {old for old, new in base.renamed.items() if new in writers}
        paths = [*request.paths, *(base.root / name for name in writers)]
        request = request._replace(paths=paths, builders=frozenset(writers))
        outputs = self._runs.written_files() - self._dependencies.changed
        missing: Changes = dict.fromkeys(outputs | unwritten)
        # A folder goes with its last file. Some tests build only if it is gone, and others need it.
        folders = {posixpath.join(posixpath.dirname(name), ".keep"): b"" for name in unwritten}
        for files in (missing, missing | folders):
            again, unwritten = self._on_todays_source(request, files=files)
            if all(case.path not in unwritten for case in suspects.values()):
                break
        reds = {case.id: case for case in again if case.answer.outcome == "red"}
        for own, case in suspects.items():
            if case.path in unwritten:
                why = f"today's tests wrote {case.path}, and the base's do not"
                suspects[own] = replace(case, answer=Answer("overwritten", why))
            else:
                suspects[own] = reds.get(own, case)
        return [suspects.get(case.id, case) for case in cases]

    def _on_todays_source(
        self,
        request: Request,
        constants: Mapping[str, Sequence[str]] | None = None,
        files: Changes | None = None,
    ) -> tuple[list[Case], set[str]]:
        """The base's cases, and those of the request's `written` that its tests did not write."""
        base, changed, is_test = self._base, self._dependencies.changed, self._dependencies.is_of_the_tests
        forwarded = [old for old in base.renamed if old in changed and not is_test(old)]
        undone = set(filter(is_test, changed)) - {base.renamed[old] for old in forwarded}
        data = {name for name in undone if not name.endswith(".py") and name not in base.renamed}
        watched = frozenset(map(posixpath.basename, data - self._dependencies.candidates))
        run = self._runs.run(
            request._replace(watched=watched), base.corpus, undone, forwarded, constants, files
        )
        leak = self._leak(run)

        def settled(case: Case) -> Case:
            file = base.file(case.path) if case.path in undone else None
            if file and sha256_if_readable(file) == case.sha256:
                # That was the base's own candidate, which lies among the tests. Today's comes later.
                case = replace(case, answer=Answer("passed"))
            is_in_doubt = leak and case.answer.outcome == "passed"
            return replace(case, answer=Answer("no-answer", leak)) if is_in_doubt else case

        wrote = {name for each in run.messages if isinstance(each, Wrote) for name in each.names}
        return list(map(settled, self._cases.of_run(run))), set(request.written) - wrote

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
