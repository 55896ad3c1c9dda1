"""Which entries get a card with a preview.

Drawing is what a large report would spend its time and bytes on, so entries take turns: each defect shows
one of each role before any shows a second, and those that a gate got wrong get more turns.
"""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import pluggy
import pytest

from ...corpus import storage
from ...corpus.place import Place
from ...corpus.reading import Corpus
from ...errors import RedfirstError
from ...measurement import Finding
from ...text import clipped
from ...verdicts.results import closest
from ..previews import Subject
from ..previews.asking import preview_of
from .embedding import Embedded, embedded
from .entries import Entry, Section

CARDS = 150
PICTURES = 40
PREVIEW_BYTES = 4_500_000
SHARE_OF_RUN = 0.4
"""Drawing may take this share of the run's time."""
PATIENCE = 150
"""Divided by the number of files: the seconds that it may take anyway, so a small corpus is drawn whole."""
_TURNS_IF_WRONG = 5


def hang(
    sections: Sequence[Section], corpus: Corpus, plugins: pluggy.PluginManager, run_seconds: float
) -> None:
    """Give the chosen entries their anchor and their preview."""
    queue = _in_turns(sections)
    latest, seconds_left = 0.0, max(SHARE_OF_RUN * run_seconds, PATIENCE / (len(queue) or 1))
    pictures = size = 0
    chars: dict[Section, str] = {}
    for number, (section, entry) in enumerate(queue[:CARDS], 1):
        entry.anchor = f"card-{number}"
        if entry.path and pictures < PICTURES and size < PREVIEW_BYTES and latest <= seconds_left:
            started = time.monotonic()
            if section not in chars:
                chars[section] = _chars_at_fault(section)
            entry.preview = _preview(section, entry, chars[section], corpus, plugins)
            pictures += len(entry.preview.pictures)
            size += entry.preview.size
            latest = time.monotonic() - started
            seconds_left -= latest
        elif not (entry.wrong or any(each.observed["timeline"] for each in entry.seen)):
            entry.anchor = ""


def _in_turns(sections: Sequence[Section]) -> list[tuple[Section, Entry]]:
    turns: Counter[tuple[Section, str, bool]] = Counter()
    queue = []
    for section in sections:
        for entry in sorted(section.entries, key=_distance_from_limit):
            line = section, entry.role, entry.wrong
            turn = turns[line] / (_TURNS_IF_WRONG if entry.wrong else 1)
            queue.append(((turn, not entry.wrong, entry.role != "rejected"), section, entry))
            turns[line] += 1
    return [(section, entry) for _, section, entry in sorted(queue, key=lambda each: each[0])]


def _distance_from_limit(entry: Entry) -> float:
    """The near misses are the ones worth a look."""
    deciding = closest(each for seen in entry.seen for each in seen.observed["measurements"])
    return abs(deciding.excess) if deciding else 0


def _preview(
    section: Section, entry: Entry, chars: str, corpus: Corpus, plugins: pluggy.PluginManager
) -> Embedded:
    try:
        return embedded(preview_of(_subject(section, entry, chars, corpus), plugins))
    except RedfirstError as error:
        return Embedded(trouble=clipped(str(error), 500))
    except (Exception, SystemExit, pytest.fail.Exception, pytest.skip.Exception) as error:
        return Embedded(trouble=clipped(f"The preview raised {type(error).__name__}: {error}", 500))


def _subject(section: Section, entry: Entry, chars: str, corpus: Corpus) -> Subject:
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
        findings=_findings(entry),
        reference=next(_references(entry, corpus.root), None),
        chars=chars,
    )


def _findings(entry: Entry) -> tuple[Finding, ...]:
    found = entry.seen[0].observed["findings"] if entry.sightings else []
    if not found and entry.role == "rejected" and entry.record and entry.record["where"]:
        place = Place.parse(entry.record["where"])
        return (Finding("the place that the record names", place.chars, place.box),)
    return tuple(Finding(**{**each, "box": each.get("box") and tuple(each["box"])}) for each in found)


def _references(entry: Entry, root: Path) -> Iterator[Path]:
    pins = entry.record["pins"] if entry.record else {}
    asked = [path for seen in entry.seen[:1] for path in seen.observed["references"]]
    for path in [pins.get(each) or pins.get("") or each for each in asked] or pins.values():
        if path and (root / path).exists():
            yield root / path


def _chars_at_fault(section: Section) -> str:
    return "".join(
        dict.fromkeys(char for entry in section.entries for each in _findings(entry) for char in each.chars)
    )
