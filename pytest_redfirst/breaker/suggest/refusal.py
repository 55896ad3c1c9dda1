"""What `suggest` says when it has no module to give. What only the user can know is put as a question."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...corpus.kinds import IMAGE
from ...layout.complaints import checks_named_by
from ...measurement import Finding
from ...shell import command
from ...text import clipped, counted, one_line
from .pictures import has_geometry
from .separation import Detection, Separation

_MOST_CHECKS = 6
_MOST_FINDINGS = 4


def refusal(separation: Separation, proposed: int) -> str:
    if unreadable := separation.unreadable():
        return unreadable
    name = separation.defect.name
    found = separation.unrelated()
    lines = [] if found else [f"Nothing separates the corpus of {name}. {_cause(separation, proposed)}"]
    lines += [
        f"{proposal.name} is red on the rejected, but the accepted {artifact.name} has the same fault: "
        f"{red.evidence}\nIs that file really free of the defect? If it is not, retire it."
        for proposal, artifact, red in separation.shared_faults()[:1]
        if not found or any(each.where for each in separation.defect.live("rejected"))
    ]
    return "\n".join(
        [
            *separation.crashes(),
            *lines,
            *(_ask_for_the_place(separation, found) if found else ()),
            *(_what_would_help(separation) if proposed else ()),
            "Otherwise write a check of your own or, if the defect cannot be measured, hand it to a person:",
            f"  {command('redfirst', 'escalate', name, '--reason', '...')}",
        ]
    )


def _ask_for_the_place(separation: Separation, found: Sequence[Detection]) -> Iterator[str]:
    places = ", ".join(dict.fromkeys(each.where for each in separation.defect.live("rejected") if each.where))
    unknown = f"no finding touches {places}" if places else "the complaint does not name what they find"
    yield f"These checks are red on what was rejected, but {unknown}:"
    best: dict[str, Detection] = {}
    for each in found:
        best.setdefault(each.proposal.name, each)
    for proposal, artifact, red in list(best.values())[:_MOST_CHECKS]:
        shown = [_shown(finding) for finding in red.findings[:_MOST_FINDINGS]] or [red.evidence]
        if more := len(red.findings[_MOST_FINDINGS:]):
            shown.append(f"and {more:,} more")
        yield f"- {proposal.name}, on {artifact.name}"
        yield from (f"    {line}" for line in shown)
    yield (
        "Where on the rejected file is the fault that was complained of? It may be at none of these places. "
        "Look at the file, then run suggest again with --where and the characters, or the box as X,Y,W,H. "
        "Only if its size or its whole look is the complaint, say --where all."
    )


def _what_would_help(separation: Separation) -> Iterator[str]:
    rejected = [each.path for each in separation.defect.live("rejected")]
    screenshots = any(IMAGE.has(path) and not has_geometry(path) for path in rejected)
    if screenshots and (checks := checks_named_by(separation.complaint)):
        yield (
            f"layout.{checks[0]} may know this fault, and needs no reference. It cannot read a plain "
            "picture: of a web page or a chart, reject what layout.capture gives."
        )
    if not separation.accepted:
        yield "Is there a build that is free of the defect? Record it with `redfirst accept`, and try again."


def _shown(finding: Finding) -> str:
    place = ",".join(map(str, finding.box)) if finding.box else finding.chars
    line = finding.message if place in finding.message else f"at {place}: {finding.message}"
    return clipped(one_line(line), 200)


def _cause(separation: Separation, proposed: int) -> str:
    if not proposed:
        return "No built-in check measures this in such files, and no plugin offers one."
    if not separation.accepted:
        return "With no accepted artifact a check must be red at its default, and none is."
    cause = f"Of {counted(proposed, 'check')}, none is red on the rejected and green on the accepted."
    if separation.accepted_differ():
        cause += (
            "\nThe accepted files differ from each other, and a comparison wide enough for them all would be "
            "blind. Where is the fault? --where narrows the comparison to that place."
        )
    return cause
