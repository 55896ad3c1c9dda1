"""The corpus at the base against today's: evidence may be added or retired, but not removed or rewritten.

Artifacts are known by their bytes and decisions by their words, so that renaming or moving files neither
fails a run nor makes an old waiver new.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path

from ..corpus import storage
from ..corpus.decisions import Decision
from ..corpus.reading import Corpus
from ..corpus.records import Artifact, Defect
from ..errors import CorpusError
from .outcome import Outcome


def compare(then: Corpus, now: Corpus, changed: Collection[Path], outcome: Outcome) -> dict[str, str]:
    """Add the differences to `outcome`, and return today's name for each defect of the base."""
    old, new = _readable(then, outcome), _readable(now, None)
    arrivals = [new[name] for name in sorted(new.keys() - then.names())]
    pairs: dict[Defect, Defect] = {}
    for name, defect in old.items():
        try:
            today = now.find(name) or _renamed(defect, arrivals)
        except CorpusError:
            continue  # A strict run fails on a defect that it cannot read.
        if today is None:
            _defect_is_gone(defect, then, now, outcome)
            continue
        if today.name != name:
            outcome.notice("corpus", today.name, f"It was named {name} at the base.")
        pairs[today] = defect
    for today in new.values():
        before = pairs.get(today) or Defect(today.name, today.folder)
        _compare_decisions(before, today, outcome)
        _compare_settings(before, today, outcome, is_new=today not in pairs)
        _compare_artifacts(before, today, now, changed, outcome)
    return {name: name for name in old} | {defect.name: today.name for today, defect in pairs.items()}


def _readable(corpus: Corpus, outcome: Outcome | None) -> dict[str, Defect]:
    defects = {}
    for name in corpus.names():
        try:
            defects[name] = corpus.defect(name)
        except CorpusError as error:
            if outcome:
                outcome.notice("not-compared", name, f"Its records at the base cannot be read: {error}")
    return defects


def _sha256(artifact: Artifact) -> str:
    try:
        return artifact.sha256
    except CorpusError:
        return f"unknown: {artifact.path}"


def _renamed(defect: Defect, arrivals: list[Defect]) -> Defect | None:
    evidence = {_sha256(each) for each in defect.live("rejected")}
    for arrival in arrivals:
        if evidence and evidence <= {_sha256(each) for each in arrival.live("rejected")}:
            arrivals.remove(arrival)
            return arrival
    return None


def _defect_is_gone(defect: Defect, then: Corpus, now: Corpus, outcome: Outcome) -> None:
    here, there = now.relative(now.folder), then.relative(then.folder)
    cause = "is gone" if here == there else f"is not in {here}, where redfirst_corpus now points"
    message = f"The folder {then.relative(defect.folder)} {cause}."
    if lost := [each.name for each in defect.live("rejected")]:
        listing = ", ".join(lost[:10]) + (f" and {len(lost) - 10} more" if len(lost) > 10 else "")
        outcome.lost(defect.name, f"{message} At the base it had these rejected: {listing}.", defect.folder)
    elif any(map(_calls_for_a_person, defect.decisions)):
        outcome.lost(defect.name, f"{message} At the base it awaited a person's decision.", defect.folder)
    else:
        outcome.notice("corpus", defect.name, f"{message} It had no live rejected artifact.")


def _calls_for_a_person(decision: Decision) -> bool:
    return decision.kind == "escalation" or decision.result == "fail"


def _compare_decisions(before: Defect, today: Defect, outcome: Outcome) -> None:
    def words(each: Decision) -> tuple[object, ...]:
        return each.kind, each.time, each.reason

    def facts(each: Decision) -> tuple[object, ...]:
        return *words(each), each.rejections, each.method, each.result, each.candidates

    known_words, known_names = {*map(words, before.decisions)}, {each.path.name for each in before.decisions}
    for each in today.decisions:
        if each.kind != "validation" and words(each) not in known_words and each.path.name not in known_names:
            outcome.notice(each.kind, today.name, each.reason or "No reason was given.")
    kept = {*map(facts, today.decisions)}
    for each in filter(_calls_for_a_person, before.decisions):
        if facts(each) not in kept:
            what = "escalation" if each.kind == "escalation" else "failed validation"
            message = f"The {what} {each.path.name} was deleted or edited. {each.reason}".strip()
            outcome.loosened(today.name, message, restore=each.path)


def _compare_settings(before: Defect, today: Defect, outcome: Outcome, *, is_new: bool) -> None:
    if today.taste and not before.taste:
        outcome.notice("taste", today.name, "It is now marked as a matter of taste, so it needs no gate.")
    if before.taste and not today.taste:
        outcome.notice("taste", today.name, "Its taste mark is gone, so no person need validate it.")
    if set(before.sources) != set(today.sources) and not is_new:
        old, new = (", ".join(each.sources) or "unset" for each in (before, today))
        outcome.notice("corpus", today.name, f"Its `sources` were {old} and are now {new}.")
    if before.description and not today.description:
        outcome.notice("corpus", today.name, "The description in its defect.yaml is gone.")


def _compare_artifacts(
    before: Defect, today: Defect, now: Corpus, changed: Collection[Path], outcome: Outcome
) -> None:
    by_name = {(each.role, each.name): each for each in today.artifacts}
    # Of two with the same bytes, the live one counts.
    by_bytes = {(each.role, _sha256(each)): each for each in sorted(today.artifacts, key=lambda a: a.live)}
    retired_before = set()
    for old in before.artifacts:
        named = by_name.get((old.role, old.name))
        new = by_bytes.get((old.role, _sha256(old)))
        if named and (not named.live or _sha256(named) == _sha256(old) or _same_to_git(old, named, changed)):
            new = named
        label = f"The {old.role} artifact {old.name}"
        if not old.live:
            retired_before.add(new)
            if new is None or len(new.rejections) < len(old.rejections):
                outcome.notice(
                    "corpus", today.name, f"{label}, retired earlier, no longer counts or is gone."
                )
        elif new is None:
            other_role = "accepted" if old.role == "rejected" else "rejected"
            moved = (other_role, _sha256(old)) in by_bytes
            gone = f"is not in {now.relative(now.folder)}, where redfirst_corpus now points"
            gone = gone if outcome.today(old.path).parents[2] != now.folder.resolve() else "was deleted"
            fate = f"was moved to {other_role}/" if moved else "was edited" if named else gone
            if old.role == "rejected":
                outcome.lost(today.name, f"{label} {fate}.", before.folder / "rejected", old.name)
            else:
                outcome.notice("corpus", today.name, f"{label} {fate}.")
        elif new.live and old.role == "rejected":
            for change in _loosenings(old, new, now.root):
                outcome.loosened(today.name, f"{label}: {change}.", restore=old.record)
    for each in today.artifacts:
        if each.retired and each not in retired_before:
            how = "retired as a mistake" if each.retired.mistake else "retired"
            message = f"The {each.role} artifact {each.name} was {how}: {each.retired.reason}"
            outcome.notice("retired", today.name, message)


def _same_to_git(old: Artifact, new: Artifact, changed: Collection[Path]) -> bool:
    """The export may have converted line endings where the working tree has not."""
    untouched = not any(path.is_relative_to(new.path.resolve()) for path in changed)
    if not untouched or new.recorded_sha256:
        return False
    return _sha256(old) in storage.digests_with_either_line_ending(new.path)


def _loosenings(old: Artifact, new: Artifact, root: Path) -> Iterator[str]:
    """Edits to a record after which a red means less, or the breaker counts less."""
    if old.where and new.where != old.where:
        yield f"its `where` was {old.where} and is now {new.where or 'gone'}"
    if new.code != old.code:
        yield f"its `code` was {old.code or 'unset'} and is now {new.code or 'unset'}"
    if old.pins and _pins(new) != _pins(old):
        yield f"its pinned reference {old.pins[0].path.name} was {'changed' if new.pins else 'removed'}"
    elif old.pins:
        # What a pin stands for may follow a reference that was renamed, and nothing else.
        dropped = {pin.stands_for for pin in old.pins} - {pin.stands_for for pin in new.pins}
        for name in sorted(name for name in dropped if (root / name).exists()):
            yield f"its pinned reference no longer stands for {name or 'every reference'}"
    if len(new.rejections) < len(old.rejections):
        yield f"its count of rejections went from {len(old.rejections)} to {len(new.rejections)}"
    if new.escape < old.escape:
        yield "its `escape` was removed or lowered"


def _pins(artifact: Artifact) -> list[str]:
    try:
        return sorted(pin.sha256 or storage.digest(pin.path) for pin in artifact.pins)
    except CorpusError as error:
        return [str(error)]
