"""Checkers for fonts. Each takes a path, bytes or a TTFont, and the characters to check.

The checkers load on first use, so that collecting a test module costs neither numpy nor fontTools.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .charsets import CYRILLIC, FIGURES, GREEK, LATIN, SYMBOLS, CharSet

__all__ = [
    "CYRILLIC",
    "FIGURES",
    "GREEK",
    "LATIN",
    "SYMBOLS",
    "CharSet",
    "assert_accents",
    "assert_aligned",
    "assert_clean_outlines",
    "assert_consistent",
    "assert_coverage",
    "assert_height",
    "assert_interpolates",
    "assert_kerned",
    "assert_line_fit",
    "assert_no_collisions",
    "assert_same_width",
    "assert_slant",
    "assert_sound",
    "assert_spacing",
    "assert_structure",
    "assert_substituted",
    "assert_unchanged",
    "assert_weight",
    "measure",
    "render",
]

if TYPE_CHECKING:
    from .checks.accents import assert_accents
    from .checks.alignment import assert_aligned, assert_line_fit, assert_same_width
    from .checks.collisions import assert_no_collisions
    from .checks.contours import assert_clean_outlines
    from .checks.coverage import assert_coverage
    from .checks.interpolation import assert_interpolates
    from .checks.kerning import assert_kerned
    from .checks.substitution import assert_substituted
    from .checks.unchanged import assert_unchanged
    from .consistency.matching import (
        assert_consistent,
        assert_height,
        assert_slant,
        assert_spacing,
        assert_structure,
        assert_weight,
    )
    from .metrics import measure
    from .picture import render
    from .sound import assert_sound
else:
    _MODULES = {
        "assert_accents": "checks.accents",
        "assert_aligned": "checks.alignment",
        "assert_clean_outlines": "checks.contours",
        "assert_coverage": "checks.coverage",
        "assert_kerned": "checks.kerning",
        "assert_line_fit": "checks.alignment",
        "assert_same_width": "checks.alignment",
        "assert_unchanged": "checks.unchanged",
        "assert_interpolates": "checks.interpolation",
        "assert_no_collisions": "checks.collisions",
        "assert_sound": "sound",
        "assert_substituted": "checks.substitution",
        "measure": "metrics",
        "render": "picture",
    }

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_MODULES.get(name, 'consistency.matching')}", __name__), name)

    def __dir__() -> list[str]:
        return __all__
