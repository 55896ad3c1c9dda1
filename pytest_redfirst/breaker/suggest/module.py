"""Writing chosen checks as a test module. Users' text gets into it only as string literals and comments."""

from __future__ import annotations

import keyword
import math
import re
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path

from ... import glyphs, images, layout
from ...corpus.reading import Corpus
from ...errors import RedfirstError
from ...glyphs.charsets import CharSet
from ...text import one_line
from .proposals import Proposal

_BUILT_IN = {"glyphs": glyphs, "images": images, "layout": layout}
_WIDTH = 88


class ModuleWriter:
    """Collects tests and the imports that they need, and gives the source of the module."""

    def __init__(self, corpus: Corpus, defect: str, candidate: str) -> None:
        self.corpus, self.defect, self.candidate = corpus, defect, candidate
        self._ours = {"red_first"}
        self._theirs: dict[str, str] = {}
        self._tests: list[str] = []
        self._mentions: list[str] = []
        self._uses_root = False

    def add_test(self, proposals: Sequence[Proposal], suffix: str = "", caveats: Sequence[str] = ()) -> None:
        self._uses_root = False
        body = "".join(map(self._statement, proposals))
        marker = _call("@red_first", [text(self.defect), f"candidate={text(self.candidate)}"], indent="")
        parameters = "artifact, pytestconfig" if self._uses_root else "artifact"
        comment = "".join(map(_comment, caveats))
        self._tests.append(
            f"{comment}{marker}def {function_name(self.defect + ' ' + suffix)}({parameters}):\n{body}"
        )

    def mention(self, proposal: Proposal) -> None:
        imported = set(self._ours), dict(self._theirs)
        self._mentions += self._statement(proposal).splitlines()
        self._ours, self._theirs = imported

    def source(self) -> str:
        imports = [f"from {module} import {name}" for name, module in sorted(self._theirs.items())]
        imports.append(f"from pytest_redfirst import {', '.join(sorted(self._ours))}")
        comment = "".join(f"#{line}\n" for line in [" Also red at their defaults:", *self._mentions])
        return "\n\n".join(["\n".join(imports) + "\n", *self._tests, *[comment] * bool(self._mentions)])

    def _statement(self, proposal: Proposal) -> str:
        arguments = ["artifact", *map(self._literal, proposal.args)]
        arguments += [f"{name}={self._literal(value)}" for name, value in proposal.kwargs.items()]
        return _call(self._imported(proposal), arguments, indent="    ")

    def _imported(self, proposal: Proposal) -> str:
        name = getattr(proposal.checker, "__qualname__", "")
        for package, namespace in _BUILT_IN.items():
            if name in namespace.__all__ and getattr(namespace, name) is proposal.checker:
                self._ours.add(package)
                return f"{package}.{name}"
        module = getattr(proposal.checker, "__module__", "")
        if not all(
            part.isidentifier() and not keyword.iskeyword(part) for part in [name, *module.split(".")]
        ):
            raise RedfirstError(
                f"A test cannot import {proposal.checker!r}. A proposal's checker must be a function at the "
                "top of a module."
            )
        if self._theirs.setdefault(name, module) != module:
            raise RedfirstError(f"Two proposed checkers are both named {name}. Rename the one in {module}.")
        return name

    def _literal(self, value: object) -> str:
        match value:
            case str():
                return text(value)
            case float() if math.isfinite(value):
                return repr(float(value))
            case None | bytes() | int():
                return repr(value)
            case Path():
                self._uses_root = True
                return f"pytestconfig.rootpath / {text(self.corpus.relative(value))}"
            case CharSet() if all(name in glyphs.__all__ for name in value.name.split(" + ")):
                self._ours.add("glyphs")
                return " + ".join(f"glyphs.{name}" for name in value.name.split(" + "))
            case list():
                return f"[{', '.join(map(self._literal, value))}]"
            case tuple():
                return f"({', '.join(map(self._literal, value))}{',' * (len(value) == 1)})"
            case Mapping():
                pairs = (f"{self._literal(key)}: {self._literal(each)}" for key, each in value.items())
                return f"{{{', '.join(pairs)}}}"
        raise RedfirstError(f"A proposal's argument {value!r} cannot be written as source code.")


def function_name(words: str) -> str:
    return "test_" + (re.sub(r"[^a-z0-9]+", "_", words.lower()).strip("_") or "defect")


def text(value: str) -> str:
    """A string literal on one line, in which letters of any script stay readable."""
    shown = (char if char.isprintable() and char != "\\" else ascii(char)[1:-1] for char in value)
    return '"' + "".join(shown).replace('"', '\\"') + '"'


def _comment(words: str) -> str:
    lines = textwrap.wrap(one_line(words), _WIDTH - 2, break_long_words=False, break_on_hyphens=False)
    return "".join(f"# {line}\n" for line in lines)


def _call(function: str, arguments: Sequence[str], indent: str) -> str:
    line = f"{indent}{function}({', '.join(arguments)})\n"
    if len(line) <= _WIDTH:
        return line
    return f"{indent}{function}(\n{''.join(f'{indent}    {each},{chr(10)}' for each in arguments)}{indent})\n"
