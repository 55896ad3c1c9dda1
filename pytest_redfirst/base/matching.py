"""Which of today's candidates each gate of the base is about, when tests were renamed, moved or removed.

A gate must not be handed another page's screenshot, which it would fail for no fault; nor may it lose its
own by a rename. So clues narrow the choice, strongest first, and a clue that nothing fits is passed over.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath


@dataclass(frozen=True, eq=False)
class Judging:
    """A test that judged a file, at the base or today."""

    defect: str
    test: str
    call: int
    """Counts the gates that one test has for one defect."""
    path: str
    sha256: str
    is_lasting: bool
    """Whether the path means the same in every run, as a temporary one does not."""
    references: frozenset[str] = frozenset()

    @property
    def function(self) -> str:
        return self.test.partition("[")[0]

    @property
    def parameters(self) -> str:
        return self.test.partition("[")[2]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.path).suffix.lower()


@dataclass
class Matches:
    pairs: dict[Judging, list[Judging]]
    """For each of the base: today's, of which one at least is its counterpart. Empty if none is."""
    newcomers: dict[Judging, Judging]
    """Today's new cases of old tests, each with a case that the test had at the base."""


def match(then: Sequence[Judging], now: Sequence[Judging]) -> Matches:
    now_of: dict[str, list[Judging]] = {}
    by_clue: dict[object, list[Judging]] = {}
    for each in now:
        now_of.setdefault(each.defect, []).append(each)
        for clue in _clues(each):
            by_clue.setdefault(clue, []).append(each)
    marks = _Marks(then)
    pairs = {old: _by_name(old, by_clue, marks) for old in then}
    for guess in (_by_likeness, _by_twin, _by_elimination):
        claimed = {new for found in pairs.values() for new in found}
        known = dict(pairs)
        for old in then:
            if not pairs[old]:
                free = [new for new in now_of.get(old.defect, []) if new not in claimed]
                pairs[old] = guess(old, free, known)
    claimed = {new for found in pairs.values() for new in found}
    elders = {
        (old.defect, old.function, old.call, old.references): old for old in reversed(then) if pairs[old]
    }
    newcomers = {
        new: elder
        for new in now
        if new not in claimed and (elder := elders.get((new.defect, new.function, new.call, new.references)))
    }
    return Matches(pairs, newcomers)


def _narrowed(pool: list[Judging], *clues: Callable[[Judging], object]) -> list[Judging]:
    for clue in clues:
        pool = [each for each in pool if clue(each)] or pool
    return pool


class _Marks:
    """What sets a case of the base apart: bytes that its test's other cases lacked, or its own reference.

    These go ahead of the test's id, which changes hands when a page is put in front of `page0`.
    """

    def __init__(self, then: Sequence[Judging]) -> None:
        self._bytes = Counter((each.defect, each.function, each.sha256) for each in then)
        self._references: dict[frozenset[str], set[str]] = {}
        for each in then:
            if each.references:
                self._references.setdefault(each.references, set()).add(each.sha256 or each.test)

    def has_known_bytes(self, new: Judging) -> bool:
        return self._bytes[new.defect, new.function, new.sha256] == 1

    def has_known_references(self, new: Judging) -> bool:
        return len(self._references.get(new.references, ())) == 1


def _clues(each: Judging) -> list[object]:
    """Keys of an index, so that a thousand pages are not each held against a thousand."""
    clues = {"path": each.path, "references": each.references, "bytes": each.sha256, "test": each.test}
    return [(each.defect, name, value) for name, value in clues.items() if value or name == "bytes"]


def _by_name(old: Judging, by_clue: dict[object, list[Judging]], marks: _Marks) -> list[Judging]:
    def same_path(new: Judging) -> bool:
        return old.is_lasting and new.path == old.path

    def same_references(new: Judging) -> bool:
        return bool(old.references) and new.references == old.references

    def same_bytes(new: Judging) -> bool:
        return new.sha256 == old.sha256 and new.function == old.function and marks.has_known_bytes(new)

    def is_sure(new: Judging) -> bool:
        if same_path(new) or same_bytes(new):
            return True
        if marks.has_known_references(new):
            return same_references(new)
        return new.test == old.test and not marks.has_known_bytes(new)

    pool = list(dict.fromkeys(new for clue in _clues(old) for new in by_clue.get(clue, ())))
    pool = _narrowed(pool, same_path, same_references, same_bytes, lambda new: new.test == old.test)
    sure = [*filter(is_sure, pool)]
    return _narrowed(sure, lambda new: new.parameters == old.parameters, lambda new: new.call == old.call)


def _by_likeness(old: Judging, free: list[Judging], _: dict[Judging, list[Judging]]) -> list[Judging]:
    """A renamed test keeps its parameters, and often its candidate."""
    alike = [new for new in free if old.parameters and new.parameters == old.parameters]
    alike = alike or [new for new in free if new.sha256 == old.sha256]
    return _narrowed(alike, lambda new: new.call == old.call)


def _by_twin(old: Judging, _: list[Judging], pairs: dict[Judging, list[Judging]]) -> list[Judging]:
    """A removed test is about whatever the other tests of the same candidate are about."""
    twins = [
        other
        for other in pairs
        if old.sha256
        and other.sha256 == old.sha256
        and (other.function != old.function or other.test == old.test)
    ]
    twins = _narrowed([each for each in twins if pairs[each]], lambda twin: twin.parameters == old.parameters)
    return list(dict.fromkeys(new for twin in twins for new in pairs[twin]))


def _by_elimination(old: Judging, free: list[Judging], _: dict[Judging, list[Judging]]) -> list[Judging]:
    def is_another_page(new: Judging) -> bool:
        is_told = all((old.parameters, new.parameters, old.references, new.references))
        return is_told and new.references != old.references

    rest = [new for new in free if old.suffix in ("", new.suffix) and not is_another_page(new)]
    return _narrowed(rest, lambda new: new.references == old.references, lambda new: new.call == old.call)
