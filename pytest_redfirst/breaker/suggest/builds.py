"""A font's rejected and accepted builds: what they share, and what only the bad get wrong."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ... import glyphs
from ...glyphs.charsets import CharSet, clusters, composed, unique
from ...glyphs.opentype.font import load
from ...glyphs.opentype.glyph import Glyph
from ...glyphs.opentype.instance import Instance
from .proposals import Proposal, Samples
from .trials import Observation, try_on_file

MOST_NAMED = 16
"""The characters that a narrowed check spells out for each rejected build."""
_MOST_COMPARED = 4000
_MOST_CHANGED = 600
_MODELS = "xHonOdp0+-(."
"""Plain characters that others line up with, the most familiar first."""
_MATCHES = 0.02
"""The share of the em within which two characters are meant to agree."""


class Builds:
    """The fonts of one defect. It remembers each trial, since many proposals ask about the same one."""

    def __init__(self, samples: Samples) -> None:
        self.rejected, self.accepted = samples.rejected, samples.accepted
        self._trials: dict[object, Observation] = {}
        fonts = [load(path).instance() for path in self.rejected + self.accepted]
        has = [_repertoire(font) for font in fonts]
        everywhere = set.intersection(*has)
        self.common = "".join(sorted(everywhere, key=lambda c: (c not in samples.chars, c))[:_MOST_COMPARED])
        """The characters that every build draws."""
        for font in fonts:
            self.common = "".join(font.inked(self.common))
        wanted = set.intersection(*has[len(self.rejected) :] or [set()])
        self.lacking = "".join(sorted(wanted - everywhere))
        """Those that every accepted build has, and some rejected one has not."""
        self.monospaced = bool(fonts[-1].cell)
        self.variable = bool(fonts[0].axes)
        figures = glyphs.FIGURES.chars
        self.tabular = fonts[-1].shape(figures, tnum=True) != fonts[-1].shape(figures)
        """Whether the font has a second set of figures that is meant to be of one width."""

    def drawn(self, chars: str) -> str:
        return "".join(char for char in unique(chars) if char in self.common)

    def models(self, chars: str, measure: Callable[[Glyph], float]) -> dict[str, str]:
        """Other characters, each with those of `chars` that it matches in an accepted build."""
        font, found = load(self.accepted[0]).instance(), dict[str, str]()
        for char, glyph in font.inked(chars).items():
            # Characters that belong together are mostly encoded together.
            near = "".join(sorted(self.common, key=lambda other: abs(ord(other) - ord(char)))[:9])
            others = font.inked(self.drawn("".join(c for c in _MODELS + near if c not in chars)))
            misses = {other: abs(measure(each) - measure(glyph)) / font.em for other, each in others.items()}
            model = min(misses, key=lambda other: max(misses[other], _MATCHES / 5), default="")
            if model and misses[model] <= _MATCHES:
                found[model] = found.get(model, "") + char
        return found

    def changed(self) -> str:
        """The characters that some rejected build draws otherwise than an accepted one."""
        if not self.accepted:
            return ""
        good = _fingerprints(self.accepted[0], self.common)
        changed: set[str] = set()
        for path in self.rejected:
            changed |= {char for char, each in _fingerprints(path, self.common).items() if each != good[char]}
        return "".join(sorted(changed)[:_MOST_CHANGED])

    def also_narrowed(self, proposal: Proposal) -> Iterator[Proposal]:
        """The check itself and, where an accepted build fails it too, the check without those places."""
        yield proposal
        if not self.blamed(proposal) or not (excused := self._excused(proposal)):
            return
        if isinstance(proposal.args[0], CharSet) and len(excused) <= MOST_NAMED:
            yield replace(proposal, kwargs={"ignore": composed("".join(sorted(excused)))})
            proposal = replace(proposal, weight=proposal.weight / 2)
        yield from self.narrowed(proposal)

    def narrowed(self, proposal: Proposal) -> Iterator[Proposal]:
        """The check on only what it faults in a rejected build and in no accepted one, if there is any."""
        if not self.accepted or not self.blamed(proposal):
            return
        excused = self._excused(proposal)
        pieces: set[str] = set()
        for path in self.rejected:
            pieces.update(
                [each for each in self._faulted(proposal, path) if each not in excused][:MOST_NAMED]
            )
        if pieces:
            between = " " if proposal.checker in (glyphs.assert_kerned, glyphs.assert_no_collisions) else ""
            yield replace(proposal, args=(*proposal.args[:-1], between.join(sorted(pieces))))

    def blamed(self, proposal: Proposal) -> set[str]:
        """The characters that the check faults in the rejected builds."""
        return {char for path in self.rejected for char in composed("".join(self._faulted(proposal, path)))}

    def faults_most(self, proposal: Proposal, total: int) -> bool:
        return any(2 * len(self._faulted(proposal, path)) > total for path in self.rejected)

    def passes_accepted(self, proposal: Proposal) -> bool:
        return all(self._tried(proposal, path).outcome == "green" for path in self.accepted)

    def _excused(self, proposal: Proposal) -> set[str]:
        return {piece for path in self.accepted for piece in self._faulted(proposal, path)}

    def _faulted(self, proposal: Proposal, path: Path) -> list[str]:
        """What the check faults, worst first, in the pieces that it takes: pairs, clusters or characters."""
        found = [finding.chars for finding in self._tried(proposal, path).findings if finding.chars]
        if proposal.checker is glyphs.assert_kerned:
            return [chars[at : at + 2] for chars in found for at in range(0, len(chars), 2)]
        if proposal.checker is glyphs.assert_no_collisions:
            return [
                word
                for word in str(proposal.args[0]).split()
                if any(set(word) & set(chars) for chars in found)
            ]
        # A cluster that was typed with a combining mark is named precomposed as well.
        return list({composed(cluster): cluster for chars in found for cluster in clusters(chars)}.values())

    def _tried(self, proposal: Proposal, path: Path) -> Observation:
        key = (proposal.checker, proposal.args, repr(proposal.kwargs), path)
        if key not in self._trials:
            self._trials[key] = try_on_file(proposal, path)
        return self._trials[key]


def _repertoire(font: Instance) -> set[str]:
    """Without combining marks, which in a string would join whatever letter came before them."""
    return {char for char in map(chr, font.font.face.unicodes) if not unicodedata.combining(char)}


def _fingerprints(path: Path, chars: str) -> dict[str, Sequence[object]]:
    """Of a variable font, the default and the two ends of its named instances stand for the whole."""
    font = load(path)
    named = font.instances()
    drawings = [each.glyphs(chars) for each in dict.fromkeys([font.instance(), named[0], named[-1]])]
    return {
        char: [
            (glyph.advance, [contour.points.tobytes() for contour in glyph.contours])
            for drawing in drawings
            if (glyph := drawing.get(char))
        ]
        for char in chars
    }
