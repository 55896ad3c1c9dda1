"""The survey of a project, kept between calls. Nothing in it is believed unless its stamp still holds.

Where the project and its corpus are has one stamp, and each defect has its own. So a change to one defect
costs the reading of that one, and a command that changes the corpus pays for that before it ends.
"""

from __future__ import annotations

import os
from functools import cache

from ....corpus import state
from . import stamps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .survey import Stamped, Survey


def survey_at(folder: str) -> Survey | None:
    """Of the nearest project around the folder that uses the breaker."""
    trail = _trail(folder)
    kept = next(filter(None, map(_true_survey, trail)), None)
    if kept:
        marks = marks_above(folder, kept)
        differing = {each for each in trail if marks.get(each) != kept["marks"].get(each)}
        if not differing:
            return kept
        if not differing.isdisjoint(kept["marks"]):
            kept = None
    from . import survey as surveying

    if not (survey := surveying.outline(trail, kept)):
        return None
    if (earlier := _saved(survey["root"])) and earlier["corpus"] == survey["corpus"]:
        survey["defects"] = {
            name: earlier["defects"].get(name, unread) for name, unread in survey["defects"].items()
        }
    return _completed(survey, _stale_defects(survey))


def refresh(root: str) -> None:
    """Spare the next hook the reading of what has just changed, in a project where hooks run."""
    kept = _saved(os.path.realpath(root))
    if kept and (_is_stale(kept) or _stale_defects(kept)):
        stamps.let_the_clock_tick()
        _true_survey.cache_clear()
        survey_at(root)


def marks_above(folder: str, survey: Survey) -> dict[str, str]:
    return stamps.of_landmarks(_trail(folder), survey["landmarks"])


def _trail(folder: str) -> list[str]:
    trail = [os.path.realpath(folder)]
    while (parent := os.path.dirname(trail[-1])) != trail[-1]:
        trail.append(parent)
    return trail


@cache
def _true_survey(root: str) -> Survey | None:
    survey = _saved(root)
    if not survey or _is_stale(survey):
        return None
    return _completed(survey, stale) if (stale := _stale_defects(survey)) else survey


def _is_stale(part: Stamped) -> bool:
    return part["stamp"] != stamps.of_folders(part["folders"])


def _stale_defects(survey: Survey) -> list[str]:
    return [name for name, each in survey["defects"].items() if _is_stale(each)]


def _completed(survey: Survey, stale: list[str]) -> Survey:
    from contextlib import suppress
    from pathlib import Path

    from . import survey as surveying

    survey["defects"] |= surveying.read(survey, stale)
    with suppress(OSError):
        state.save(Path(survey["root"]), state.HOOKS_SURVEY, {**survey, "rules": _rules()})
    return survey


def _saved(root: str) -> Survey | None:
    survey: Any = state.load(root, state.HOOKS_SURVEY)
    return survey if survey.get("root") == root and survey.get("rules") == _rules() else None


def _rules() -> str:
    """A stamp of this code, so that no version trusts the survey of another."""
    return stamps.of_folders([os.path.dirname(__file__)])
