"""A gate must fail on every recorded rejected artifact before it may pass today's candidate.

Names resolve on first use: pytest, the command and the agents' hooks all import this package, and none
of them should pay for what it does not call.
"""

TYPE_CHECKING = False

__all__ = ["Gate", "assert_within", "glyphs", "images", "layout", "red_first", "reference", "replay"]

if TYPE_CHECKING:
    from . import glyphs, images, layout, replay
    from .marker import red_first
    from .measurement import assert_within, reference
    from .runner.execute.gate_fixture import Gate
else:
    import sys

    # pytest rewrites the asserts of every module of a plugin, and has no public way to decline. Ours have
    # nothing to explain, and where no bytecode can be written the slow rewriting would recur in each run.
    for _finder in sys.meta_path:
        getattr(_finder, "_must_rewrite", set()).discard(__name__)

    _HOMES = {
        "Gate": "runner.execute.gate_fixture",
        "assert_within": "measurement",
        "red_first": "marker",
        "reference": "measurement",
    }

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        module = import_module(f".{_HOMES.get(name, name)}", __name__)
        return getattr(module, name) if name in _HOMES else module
