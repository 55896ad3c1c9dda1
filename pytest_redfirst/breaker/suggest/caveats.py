"""What the reader of a suggested test must know. It goes into the module, since notes are soon lost."""

from __future__ import annotations

import glob
from collections.abc import Iterator, Sequence
from itertools import islice

from ... import content
from .proposals import Proposal
from .separation import Fit, Separation
from .trials import try_on_file

_MOST_CANDIDATES = 5


def caveats(separation: Separation, fits: Sequence[Fit], candidate: str) -> Iterator[str]:
    for fit in fits:
        name = fit.proposal.name
        if fit.snapshot:
            yield (
                f"This is a mere snapshot. {name} does not know the fault: it fails on any change to what it "
                "compares, so the next good build may fail it too."
            )
        elif fit.proposal.about and not separation.names(fit.proposal):
            yield f"The complaint does not name what {name} measures. See that it means this: {fit.evidence}"
        elif _rests_on_words(separation, fit):
            yield f"No --where was given, so make sure that this is the complaint: {fit.evidence}"
        if fit.narrow:
            yield f"For {name} the gap between rejected and accepted is narrow, and may be chance."
    yield from islice(_same_faults(separation, fits), 1)
    yield from islice(_failing_candidates(separation, fits, candidate), 1)


def _rests_on_words(separation: Separation, fit: Fit) -> bool:
    """Two builds of a font often differ by the same kind of fault in letters that nobody complained of."""
    is_on_letters = any(finding.chars for finding in fit.trials[fit.caught[0]].findings)
    return not any(each.where for each in fit.caught) and (is_on_letters or not separation.accepted)


def _same_faults(separation: Separation, fits: Sequence[Fit]) -> Iterator[str]:
    """The test was narrowed, loosened or passed over, because an accepted file fails it."""
    chosen = [_measured_by(fit.proposal) for fit in fits]
    is_answered = any(separation.names(fit.proposal) for fit in fits)
    for proposal, artifact, red in separation.shared_faults():
        if _measured_by(proposal) in chosen or (separation.names(proposal) and not is_answered):
            yield (
                f"The accepted {artifact.name} has the same fault, which this test lets through. "
                f"{proposal.name} finds in it: {red.evidence}"
            )


def _measured_by(proposal: Proposal) -> object:
    """Equal for proposals that differ only in where they look and in their limit."""
    narrowing = (proposal.limit, "ignore", "region")
    return proposal.checker, {key: value for key, value in proposal.kwargs.items() if key not in narrowing}


def _failing_candidates(separation: Separation, fits: Sequence[Fit], candidate: str) -> Iterator[str]:
    root, rejected = separation.corpus.root, separation.defect.live("rejected")
    pattern = glob.escape(candidate) if (root / candidate).exists() else candidate
    names = glob.glob(pattern, root_dir=root, recursive=True)  # noqa: PTH207 - the pattern may be absolute
    for name in sorted(names)[:_MOST_CANDIDATES]:
        if separation.defect.about != "bytes" and any(
            content.same(root / name, each.path) for each in rejected
        ):
            yield f"Today's candidate {name} fails this test until it is mended: it is the rejected file."
        for fit in fits:
            seen = try_on_file(fit.proposal, root / name)
            if seen.outcome != "green":
                verb = "fails" if seen.outcome == "red" else "cannot be judged by"
                yield f"Today's candidate {name} {verb} this test: {seen.evidence}"
