"""Which entries get a card with a preview.

Drawing is what a large report would spend its time and bytes on, so entries take turns: each defect shows
one of each role before any shows a second, and those that a gate got wrong get more turns.
"""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pluggy
import pytest

from ...corpus import storage
from ...corpus.last_run import KEPT
from ...corpus.place import Place
from ...corpus.reading import Corpus
from ...errors import RedfirstError
from ...measurement import Finding
from ...text import clipped
from ...verdicts.results import closest, findings_of
from ..previews import Subject
from ..previews.asking import preview_of
from ..previews.pictures import drawn
from . import close_ups
from .embedding import Embedded, Picture, embedded, raster
from .entries import ListedFile, Section

CARDS = 150
PICTURES = 40
PREVIEW_BYTES = 4_500_000
SHARE_OF_RUN = 0.4
"""Drawing may take this share of the run's time."""
LEAST_SECONDS = 150
"""Divided by the number of files: the seconds that it may take anyway, so a small corpus is drawn whole."""
_TURNS_IF_WRONG = 5


def add_previews(
    sections: Sequence[Section], corpus: Corpus, plugins: pluggy.PluginManager, run_seconds: float
) -> None:
    """Give the chosen entries their anchor and their preview."""
    queue = _in_turns(sections)
    latest, seconds_left = 0.0, max(SHARE_OF_RUN * run_seconds, LEAST_SECONDS / (len(queue) or 1))
    pictures = size = 0
    chars: dict[Section, str] = {}
    for section in sections[: close_ups.MOST]:
        if size < PREVIEW_BYTES / 3:
            section.close_up = _close_up(section, corpus.root)
            size += sum(len(each.picture.url) for each in section.close_up)
    for number, (section, entry) in enumerate(queue[:CARDS], 1):
        entry.anchor = f"card-{number}"
        if entry.path and pictures < PICTURES and size < PREVIEW_BYTES and latest <= seconds_left:
            started = time.monotonic()
            if section not in chars:
                chars[section] = _chars_at_fault(section, corpus.root)
            entry.preview = _preview(section, entry, chars[section], corpus, plugins)
            entry.complaints = _complaints(entry, corpus.root)
            pictures += len(entry.preview.pictures) + len(entry.complaints)
            size += entry.preview.size + sum(len(each.url) for each in entry.complaints)
            latest = time.monotonic() - started
            seconds_left -= latest
        elif not (entry.wrong or any(each.observed["timeline"] for each in entry.seen)):
            entry.anchor = ""


def _close_up(section: Section, root: Path) -> list[close_ups.Figure]:
    """The rejected artifact and the candidate that most need a look, which come first among their role."""
    rejected, today = (
        next((e for e in section.of_role(role) if e.path), None) for role in ("rejected", "candidate")
    )
    if (
        not (rejected and today and today.sha256 and (root / today.path).is_file())
        or storage.digest(root / today.path) != today.sha256
    ):
        return []
    sides = [
        close_ups.Side(
            label, "" if each.path.startswith(KEPT) else each.name, root / each.path, _findings(each, root)
        )
        for label, each in (("Rejected", rejected), ("Today", today))
    ]
    return close_ups.pair(sides[0], sides[1], _chars_at_fault(section, root))


def _complaints(entry: ListedFile, root: Path) -> list[Picture]:
    with suppress(RedfirstError, OSError):
        pictures = (drawn(root / path) for path in (entry.record["pictures"][:3] if entry.record else ()))
        return [raster(each) for each in pictures if each]
    return []


def _in_turns(sections: Sequence[Section]) -> list[tuple[Section, ListedFile]]:
    turns: Counter[tuple[Section, str, bool]] = Counter()
    queue = []
    for section in sections:
        for entry in sorted(section.entries, key=_distance_from_limit):
            line = section, entry.role, entry.wrong
            turn = turns[line] / (_TURNS_IF_WRONG if entry.wrong else 1)
            queue.append(((turn, not entry.wrong, entry.role != "rejected"), section, entry))
            turns[line] += 1
    return [(section, entry) for _, section, entry in sorted(queue, key=lambda each: each[0])]


def _distance_from_limit(entry: ListedFile) -> float:
    """The near misses are the ones worth a look."""
    deciding = closest(each for seen in entry.seen for each in seen.observed["measurements"])
    return abs(deciding.excess) if deciding else 0


def _preview(
    section: Section, entry: ListedFile, chars: str, corpus: Corpus, plugins: pluggy.PluginManager
) -> Embedded:
    try:
        return embedded(preview_of(_subject(section, entry, chars, corpus), plugins))
    except RedfirstError as error:
        return Embedded(trouble=clipped(str(error), 500))
    except (Exception, SystemExit, pytest.fail.Exception, pytest.skip.Exception) as error:
        return Embedded(trouble=clipped(f"The preview raised {type(error).__name__}: {error}", 500))


def _subject(section: Section, entry: ListedFile, chars: str, corpus: Corpus) -> Subject:
    path, defect = corpus.root / entry.path, section.defect["name"]
    if not path.exists():
        raise RedfirstError(f"{entry.path} is not there.")
    if entry.sha256 and storage.digest(path) != entry.sha256:
        raise RedfirstError(f"{entry.path} has changed since it was judged.")
    return Subject(
        path=path,
        root=corpus.root,
        defect=defect,
        role=entry.role,
        record=entry.record and corpus.defect(defect).artifact(f"{entry.role}/{entry.name}"),
        findings=_findings(entry, corpus.root),
        reference=next(_references(entry, corpus.root), None),
        chars=chars,
    )


def _findings(entry: ListedFile, root: Path) -> tuple[Finding, ...]:
    found = findings_of(entry.seen[0].observed) if entry.observations else []
    place = Place.parse(entry.record["where"] if entry.record and entry.role == "rejected" else "")
    named = [each for each in found if place.is_touched_by(each.chars, each.box)]
    if not found and (place.chars or place.box):
        return (Finding("the place that the record names", place.chars, place.box),)
    # The place of the complaint comes first, since a close-up shows the first.
    ordered = dict.fromkeys([*named, *found])
    return tuple(replace(each, part=str(root / each.part)) if each.part else each for each in ordered)


def _references(entry: ListedFile, root: Path) -> Iterator[Path]:
    pins = entry.record["pins"] if entry.record else {}
    asked = [path for seen in entry.seen[:1] for path in seen.observed["references"]]
    for path in [pins.get(each) or pins.get("") or each for each in asked] or pins.values():
        if path and (root / path).exists():
            yield root / path


def _chars_at_fault(section: Section, root: Path) -> str:
    return "".join(
        dict.fromkeys(
            char for entry in section.entries for each in _findings(entry, root) for char in each.chars
        )
    )
