"""Fits `pytest_redfirst/glyphs/consistency/model.npz` to the families that `glyph_fonts.txt` lists as fitted.

Run it as `python -m benchmarks.glyph_fit`. It needs `apt-get` and `npm`, and keeps the fonts and their
measures in $REDFIRST_FONT_CACHE. Limits are set on the errors of families that were left out of the fit.
"""

from __future__ import annotations

import hashlib
import logging
import pickle
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from pytest_redfirst import glyphs
from pytest_redfirst.glyphs.charsets import HOMOGLYPHS
from pytest_redfirst.glyphs.consistency import fitted, measures, rasters
from pytest_redfirst.glyphs.consistency.limits import QUALITIES, by_quality, evidence, leniency
from pytest_redfirst.glyphs.consistency.matching import ASPECTS
from pytest_redfirst.glyphs.consistency.model import SETS, Errors, set_of
from pytest_redfirst.glyphs.geometry import strokes
from pytest_redfirst.glyphs.geometry.outlines import Floats
from pytest_redfirst.glyphs.opentype import glyph
from pytest_redfirst.glyphs.opentype.font import load
from pytest_redfirst.glyphs.opentype.instance import Instance

from . import glyph_limits, glyph_network, glyph_regressions, glyph_shapes
from .glyph_fonts import CACHE, Sample, sound_fonts
from .glyph_regressions import Example, family_weights
from .timing import print_table

_FOLDS = 4
_FEWEST_FAMILIES = 14
_LETTERS = "".join(
    char
    for char in [*map(chr, range(0x41, 0x530)), "ẞ"]
    if unicodedata.category(char) in ("Ll", "Lu") and unicodedata.normalize("NFKD", char) == char
)
_BULGARIAN = "вгджзклптцшщю"
_SCRIPTS = glyphs.LATIN, glyphs.CYRILLIC, glyphs.GREEK, glyphs.FIGURES


def examples_of(sample: Sample) -> Iterator[Example]:
    """The font, and again with its Bulgarian forms if it has them."""
    font = load(sample.path)
    plain = font.instance()
    # A few Greek letters in a Latin font are mathematical signs.
    lacking = [
        script.name.title() for script in _SCRIPTS if len(plain.inked(script.basic)) < len(script.basic) / 2
    ]
    chars = "".join(c for c in _LETTERS + glyphs.FIGURES.chars if set_of(c).partition(" ")[0] not in lacking)
    yield _example(sample, plain, chars, is_text=sample.part.endswith("text"))
    if "bg" in plain.languages and plain.shape(_BULGARIAN) != font.instance(language="bg").shape(_BULGARIAN):
        basic = "".join(char for char in chars if char.isascii() or char in glyphs.CYRILLIC.basic)
        yield _example(sample, font.instance(language="bg"), basic, is_text=False)


def _example(sample: Sample, instance: Instance, chars: str, *, is_text: bool) -> Example:
    found = measures.measures_of(instance, chars)
    pictures = rasters.rasters_of(list(instance.with_strokes(chars).values()), instance.slant)
    return Example(sample.path.stem, sample.family, is_text, found, pictures.astype(np.float16))


def _measured(samples: Sequence[Sample]) -> list[Example]:
    """Kept on disk until the fonts, or the code that measures them, change."""
    sources = [
        Path(module.__file__ or "").read_text("utf-8") for module in (measures, rasters, strokes, glyph)
    ]
    file = CACHE / f"measures-{hashlib.sha256(repr([samples, sources]).encode()).hexdigest()[:16]}.pickle"
    if not file.exists():
        file.write_bytes(pickle.dumps([example for sample in samples for example in examples_of(sample)]))
    examples: list[Example] = pickle.loads(file.read_bytes())
    return examples


def _only(example: Example, chars: set[str]) -> Example:
    font = example.measures
    kept = [index for index, char in enumerate(font.chars) if char in chars]
    chosen = "".join(font.chars[index] for index in kept), [font.forms[index] for index in kept]
    font = replace(font, chars=chosen[0], forms=chosen[1], units=font.units[kept], traits=font.traits[kept])
    return example._replace(measures=font, rasters=example.rasters[kept])


def _set_errors(example: Example, errors: Errors) -> Floats:
    """By set and quality, less what the font's irregularity excuses."""
    found = np.full((len(SETS), len(QUALITIES)), np.nan)
    for char, shared in zip(example.measures.chars, by_quality(errors.of_set), strict=True):
        if name := set_of(char):
            found[SETS.index(name)] = shared
    return found / leniency(example.measures, errors)


class Fitting:
    """Fits each part on all families, and once more for each fold with that fold's families left out."""

    def __init__(
        self, examples: Sequence[Example], fewest_families: int = _FEWEST_FAMILIES, folds: int = _FOLDS
    ) -> None:
        self.forms = glyph_regressions.common_forms(examples, fewest_families)
        self.chars = "".join(dict.fromkeys(form[0] for form in self.forms))
        self.examples = [_only(example, set(self.chars)) for example in examples]
        families = sorted({example.family for example in examples})
        self.folds = np.array([families.index(example.family) % folds for example in examples])
        rests = [self._among(self.folds != fold, self.examples) for fold in range(folds)]
        self.models = [glyph_regressions.fit(rest, self.forms) for rest in [*rests, self.examples]]
        self.shapes = [glyph_shapes.fit(rest, self.chars) for rest in [*rests, self.examples]]
        self.errors, self.doubts, self.cases, chance = [], [], [], np.random.default_rng(0)
        for example, fold in zip(self.examples, self.folds, strict=True):
            font = example.measures
            self.errors.append(self.models[fold].errors(font))
            self.cases.append(glyph_network.cases_of(font, self.models[fold], chance))
            self.doubts.append(
                dict(zip(font.chars, self.shapes[fold].doubts(font.chars, example.rasters)[0], strict=True))
            )

    @staticmethod
    def _among(chosen: Any, items: Sequence[Any]) -> list[Any]:
        return [items[index] for index in np.flatnonzero(chosen)]

    @cached_property
    def fits(self) -> list[fitted.Fitted]:
        """One without each fold, and last the one that is fitted to all families."""
        examples, pairs = self.examples, list(zip(self.examples, self.errors, strict=True))
        limits = glyph_limits.fit(
            [evidence(example.measures, errors) for example, errors in pairs],
            self.cases,
            np.array([_set_errors(example, errors) for example, errors in pairs]),
            family_weights(examples),
            np.array([example.is_text for example in examples]),
            self.folds,
            self.models[-1],
            [
                [
                    evidence(e.measures, model.errors(e.measures))
                    for e in self._among(self.folds != fold, examples)
                    if e.is_text
                ]
                for fold, model in enumerate(self.models)
            ],
        )
        doubt = glyph_shapes.limits(self.chars, examples, self.doubts)
        shapes = [replace(each, limits=doubt) for each in self.shapes]
        return list(map(fitted.Fitted, self.models, limits, shapes))

    def alarms(self) -> Iterator[tuple[str, list[str]]]:
        """For each text font and script, the rules that it fails with the fit that left its family out."""
        for example, doubts, fold in zip(self.examples, self.doubts, self.folds, strict=True):
            comparison, shapes = fitted.Comparison(example.measures, self.fits[fold]), self.fits[fold].shapes
            for script in (script for script in _SCRIPTS if example.is_text and script.basic[0] in doubts):
                found = comparison.examine(script.chars, dict.fromkeys(ASPECTS))
                failed = [f"{d.rule.name}: {d.side[1]}" for d in found if abs(d.amount) > d.side[0]]
                own = [char for char in script if char in doubts and char not in HOMOGLYPHS]
                yield (
                    script.name.title(),
                    failed + ["identity"] * any(doubts[c] > shapes.limits[shapes.rows[c]] for c in own),
                )


def save(found: fitted.Fitted, path: Path) -> None:
    """As half floats. Weights keep six bits, which is finer than they are known, and then compress well."""
    arrays = found.arrays()
    for name, array in arrays.items():
        if name.endswith(("latin_weights", "spreads", "tails", "prototypes")):
            mantissas, exponents = np.frexp(array)
            array = np.ldexp(np.round(mantissas * 64) / 64, exponents)
        if name.endswith("distances"):
            array = np.round(array * 2048) / 2048
        if array.dtype.kind in "fi" and not name.endswith("of_sets"):
            arrays[name] = array.astype(np.float16 if array.dtype.kind == "f" else np.int16)
    np.savez_compressed(path, **arrays)


def main() -> None:
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    fitting = Fitting(_measured([sample for sample in sound_fonts() if sample.part.startswith("fitted")]))
    save(fitting.fits[-1], fitted.FILE)
    passes = defaultdict(list)
    for script, failed in fitting.alarms():
        passes[script].append(not failed)
    rows = [[script, f"{np.mean(found):.1%} ({sum(found)}/{len(found)})"] for script, found in passes.items()]
    print_table("Text fonts that pass the fitted limits, cross-validated by family", ["Script", "Pass"], rows)
    print(f"\nWrote {fitted.FILE.stat().st_size:,} bytes for {len(fitting.chars)} characters.")


if __name__ == "__main__":
    main()
