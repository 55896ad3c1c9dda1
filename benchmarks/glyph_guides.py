"""Fits `pytest_redfirst/glyphs/consistency/guides.json` to the families that are tuned on.

Run it as `python -m benchmarks.glyph_guides`. It first shows what a table does on families that it was not
fitted to. A fault is here a letter's size times a factor; `glyph_accuracy` redraws the outlines.
"""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pytest_redfirst import glyphs
from pytest_redfirst.glyphs.consistency import guides
from pytest_redfirst.glyphs.consistency.groups import HOMOGLYPHS, grouped
from pytest_redfirst.glyphs.consistency.guides import Aspect, Fit, Sizes
from pytest_redfirst.glyphs.opentype.font import load

from .glyph_fonts import TUNED_ON, Sample, sound_fonts
from .timing import print_table

_LATIN_GUIDES, _OWN_GUIDES = 2, 3
_FEWEST_FAMILIES = 6
_FOLDS = 5
_BASIC = glyphs.CYRILLIC.basic + glyphs.GREEK.basic
_MAY_GUIDE = {*_BASIC, *"abcdehlmnopqsuvxyzABCDEFHLMNOPRSTVXYZ"} - {*HOMOGLYPHS, *"йЙёЁ"}


class Goal(NamedTuple):
    aspect: Aspect
    fault: float
    """The smallest that is to be caught."""
    lowest_limit: float
    false_alarm: float
    """What one costs, in missed faults. A font passes only if all of its letters do."""


GOALS = [Goal(guides.HEIGHT, 0.05, 0.025, 30), Goal(guides.WEIGHT, 0.14, 0.045, 25)]


class Case(NamedTuple):
    """One letter of one font."""

    sample: Sample
    script: str
    key: str
    char: str
    sizes: Mapping[str, Sizes]
    em: int


def cases_of(aspect: Aspect, samples: Sequence[Sample]) -> Iterator[Case]:
    for sample in samples:
        instance = load(sample.path).instance()
        for script in (glyphs.CYRILLIC, glyphs.GREEK):
            if not all(map(instance.has, script.basic)):
                continue
            for group in grouped(instance, instance.select(script), None):
                sizes = guides.sizes_of(aspect, group)
                for char, glyph in group.glyphs.items():
                    if (
                        char == glyph.base
                        and char not in HOMOGLYPHS
                        and (char, aspect) != ("б", guides.HEIGHT)
                    ):
                        key = guides.key_of(aspect, glyph, instance)
                        yield Case(sample, group.script, key, char, sizes, instance.em)


def _shares(cases: Sequence[Case]) -> list[float]:
    """Each family counts once, however many styles it has."""
    styles = Counter(case.sample.family for case in cases)
    return [1 / styles[case.sample.family] for case in cases]


def _best_guides(goal: Goal, cases: Sequence[Case], measure: str) -> dict[str, float]:
    char, tables = cases[0].char, [case.sizes[measure] for case in cases]
    if 2 * len(measured := [table for table in tables if char in table]) < len(tables):
        return {}
    shares = _shares([case for case in cases if char in case.sizes[measure]])
    ranked = []
    for guide in {c for table in measured for c in table if c in _MAY_GUIDE} - {char}:
        ratios = np.array([table[char] / table.get(guide, np.nan) for table in measured])
        if abs((usual := float(np.nanmedian(ratios))) - 1) < 1.5 * goal.fault:
            misses = np.fmin(np.abs(ratios / usual - 1), 0.8 * goal.fault)
            ranked.append((np.average(misses**2, weights=shares), guide, round(usual, 3)))
    latin = [(guide, usual) for _, guide, usual in sorted(ranked) if guide.isascii()]
    own = [(guide, usual) for _, guide, usual in sorted(ranked) if not guide.isascii()]
    return dict(latin[:_LATIN_GUIDES] + own[:_OWN_GUIDES])


def _excess(goal: Goal, fitted: Fit, case: Case, fault: float = 0) -> float:
    factor = 1 + goal.aspect.sign * fault
    sizes = {
        measure: {**known, case.char: known[case.char] * factor} if fault and case.char in known else known
        for measure, known in case.sizes.items()
    }
    found = guides.compare(goal.aspect, fitted, case.char, sizes, case.em)
    return found.excess if found else 0


def _rule(goal: Goal, cases: Sequence[Case]) -> Fit:
    chosen = {
        measure: found for measure in goal.aspect.measures if (found := _best_guides(goal, cases, measure))
    }
    fitted = Fit(limit=0, guides=chosen)
    sound, faulty = np.array(
        [[_excess(goal, fitted, case, fault) for case in cases] for fault in (0, goal.fault)]
    )
    lowest = goal.lowest_limit if cases[0].char in _BASIC else goal.aspect.rare
    # Greek keeps to its guides less closely, so what the families at hand show says less about the next.
    if cases[0].script == "Greek":
        lowest, goal = max(lowest, 0.72 * goal.fault), goal._replace(false_alarm=1.5 * goal.false_alarm)
    limits = np.append(np.linspace(lowest, 1.1 * goal.fault, 100), np.inf)[:, None]

    def past(amounts: np.ndarray) -> np.ndarray:
        """Blurred, since the next typeface will be only somewhat like these."""
        return np.asarray(np.average(np.tanh((amounts - limits) * 8 / goal.fault), 1, _shares(cases)))

    cost = goal.false_alarm * past(sound) - past(faulty)
    return Fit(limit=round(float(limits[cost.argmin(), 0]), 3), guides=chosen)


def fit(goal: Goal, cases: Sequence[Case]) -> dict[str, Fit]:
    by_key = defaultdict(list)
    for case in cases:
        by_key[case.key].append(case)
    rules = {
        key: _rule(goal, alike)
        for key, alike in sorted(by_key.items())
        if len({case.sample.family for case in alike}) >= _FEWEST_FAMILIES
    }
    # A letter whose best limit is none at all is left to the checker's wide ones.
    return {key: fitted for key, fitted in rules.items() if fitted["guides"] and fitted["limit"] < np.inf}


def _cross_validated(goal: Goal, cases: Sequence[Case]) -> Iterator[list[str]]:
    families = sorted({case.sample.family for case in cases})
    passes: dict[str, dict[Sample, bool]] = defaultdict(dict)
    catches = defaultdict(list)
    for fold in range(_FOLDS):
        unseen = families[fold::_FOLDS]
        rules = fit(goal, [case for case in cases if case.sample.family not in unseen])
        for case in (case for case in cases if case.sample.family in unseen):
            fitted = rules.get(case.key, Fit(limit=0, guides={}))
            sound, faulty = (
                _excess(goal, fitted, case, fault) > fitted["limit"] for fault in (0, goal.fault)
            )
            passes[case.script][case.sample] = passes[case.script].get(case.sample, True) and not sound
            if case.char in _BASIC:
                catches[case.script].append(faulty)
    for script, fonts in passes.items():
        shares = np.mean(list(fonts.values())), np.mean(catches[script])
        yield [goal.aspect.rule.name, script, *(f"{share:.1%}" for share in shares)]


def main() -> None:
    samples = sound_fonts(TUNED_ON)
    table: dict[str, Fit] = {}
    rows: list[list[str]] = []
    for goal in GOALS:
        cases = list(cases_of(goal.aspect, samples))
        rows += _cross_validated(goal, cases)
        table |= fit(goal, cases)
    print_table("Guides alone, cross-validated by family", ["Rule", "Script", "Fonts pass", "Caught"], rows)
    lines = (json.dumps({key: fitted}, ensure_ascii=False)[1:-1] for key, fitted in table.items())
    guides.TABLE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
