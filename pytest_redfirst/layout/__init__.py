"""Layout checkers for PDFs, matplotlib figures and web pages. They need no reference.

Each source has one reader (`readers/`) into one model (`model.py`), and each check (`checks/`) is written
once, on that model. Names resolve on first use, so importing this module costs nothing.
"""

TYPE_CHECKING = False

__all__ = [
    "assert_aligned",
    "assert_legible",
    "assert_no_blank_pages",
    "assert_no_overlap",
    "assert_not_clipped",
    "assert_not_stretched",
    "assert_sound",
    "capture",
]

if TYPE_CHECKING:
    from .captures import capture
    from .checkers import (
        assert_aligned,
        assert_legible,
        assert_no_blank_pages,
        assert_no_overlap,
        assert_not_clipped,
        assert_not_stretched,
        assert_sound,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(".captures" if name == "capture" else ".checkers", __name__), name)
