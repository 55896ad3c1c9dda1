"""The edits to a rejected artifact's record after which a red means less, or the breaker counts less."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ...corpus import storage
from ...corpus.records import Artifact, Defect, Pin
from ...errors import CorpusError


def loosenings(old: Artifact, new: Artifact, defect: Defect, root: Path) -> Iterator[str]:
    """Each as the end of a sentence about the artifact. `defect` is the one that holds `new`."""
    if new.where != old.where and (old.where or any(pin.places for pin in old.pins)):
        yield f"its `where` was {old.where or 'every place of its pin'} and is now {new.where or 'gone'}"
    if new.code != old.code:
        yield f"its `code` was {old.code or 'unset'} and is now {new.code or 'unset'}"
    yield from _loosened_pins(old, new, defect, root)
    for picture in old.pictures:
        if _sha256(picture) not in map(_sha256, new.pictures):
            yield f"its picture of the complaint {picture.path.name} was changed or removed"
    for source, target in set(new.moved) - set(old.moved):
        if (root / source).exists():
            yield f"it says that {source} has moved to {target}, though that is still there"
    if len(new.rejections) < len(old.rejections):
        yield f"its count of rejections went from {len(old.rejections)} to {len(new.rejections)}"
    if new.escape < old.escape:
        yield "its `escape` was removed or lowered"


def _loosened_pins(old: Artifact, new: Artifact, defect: Defect, root: Path) -> Iterator[str]:
    what = "counterpart" if old.code else "pinned reference"
    # Fixed code that was rejected in its turn is void, and the next fix takes its place.
    void = {each.recorded_sha256 for each in defect.live("rejected") if each.code} - {""}
    for name in dict.fromkeys(pin.stands_for for pin in old.pins):
        before = [pin for pin in old.pins if pin.stands_for == name and pin.sha256 not in void]
        if not before:
            continue
        label, hashes = f"its {what} {before[0].path.name}", set(map(_sha256, before))
        after = [pin for pin in new.pins if pin.stands_for == name and pin.sha256 not in void]
        # What a pin stands for may follow a reference that was renamed, and nothing else.
        if not after and (followers := [pin for pin in new.pins if _sha256(pin) in hashes]):
            after = followers
            if (root / name).exists():
                yield f"its {what} no longer stands for {name or 'every reference'}"
        if not after:
            yield f"{label} was removed"
        elif set(map(_sha256, after)) != hashes:
            yield f"{label} was changed"
        elif any(not _places(before, pin.test) <= _places(after, pin.test) for pin in (*before, *after)):
            yield f"{label} has lost some of its `places`"


def _places(pins: list[Pin], test: str) -> set[object]:
    """Where this test must find fault: its own places, or else the longest list."""
    own = [pin for pin in pins if pin.test == test]
    return set(max(own or pins, key=lambda pin: len(pin.places)).places)


def is_pinned_blindly(old: Artifact, new: Artifact, before: Defect, today: Defect, root: Path) -> bool:
    """Whether an artifact that an accepted one vouched for now need only differ from some other file."""
    if old.pins or new.code or new.where or not before.live("accepted"):
        return False
    known = {each.recorded_sha256 for each in today.artifacts if each.role == "accepted"}
    replaced = [each.old for decision in today.decisions for each in decision.references]
    return any(
        not (
            pin.places
            or pin.sha256 in known - {""}
            or any(map(pin.equals, [root / pin.stands_for, *replaced]))
        )
        for pin in new.pins
    )


def _sha256(pin: Pin) -> str:
    try:
        return pin.sha256 or storage.digest(pin.path)
    except CorpusError as error:
        return str(error)
