"""PDFium's getters, called for many handles at once.

A page has thousands of characters, and pypdfium2's typed pointers make each call cost several microseconds.
Here a handle is a plain address, and results are written straight into an array.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from pypdfium2 import raw

Handle = int


@cache
def getter(name: str) -> Callable[..., Any]:
    """PDFium's function of that name, with an address wherever it takes or returns a pointer."""
    function = getattr(raw, name)
    kinds = [
        ctypes.c_void_p if hasattr(kind, "contents") else kind
        for kind in (function.restype, *function.argtypes)
    ]
    return ctypes.PYFUNCTYPE(*kinds)(address(function))


def address(pointer: Any) -> Handle:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def each(name: str, handles: Iterable[Handle]) -> list[Any]:
    """What the function returns for each handle."""
    return list(map(getter(name), handles))


def indexed(name: str, parent: Handle, count: int) -> list[Any]:
    """What the function returns for each index below `count`."""
    return list(map(getter(name), repeat(parent), range(count)))


def outputs(name: str, kind: DTypeLike, width: int, *arguments: Sequence[int]) -> NDArray[Any]:
    """A row of `width` numbers for each call. They are zero where the call fails.

    The function's remaining parameters point to the numbers: one each, or one to a structure of them all.
    """
    function = getter(name)
    rows = np.zeros((len(arguments[0]), width), kind)
    start, count = rows.ctypes.data, len(getattr(raw, name).argtypes) - len(arguments)
    step = width * rows.itemsize
    pointers = [range(start + n * rows.itemsize, start + rows.nbytes, step) for n in range(count)]
    list(map(function, *arguments, *pointers))
    return rows
