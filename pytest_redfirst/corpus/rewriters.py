"""Tools that rewrite files as they are committed. Evidence that one of them changed would count as damage."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .. import git
from ..errors import CorpusError
from . import storage

# For pre-commit's usual hooks, by their ids: the bytes that they change in any text file.
_FIXERS = {
    "trailing-whitespace": rb"[ \t]\r?(\n|\Z)",
    "end-of-file-fixer": rb"([^\n]|\n\r?\n|\A\n)\Z",
    "mixed-line-ending": rb"\r",
    "fix-byte-order-marker": rb"\A\xef\xbb\xbf",
}
# And the suffixes of the files that the usual formatters take. What those would change cannot be foreseen.
_FORMATTERS = {
    r"black.*|ruff.*|isort|pyupgrade|autopep8|yapf|nbqa.*": ".py .pyi .ipynb",
    r"nbstripout|nb-clean": ".ipynb",
    r"prettier|biome.*": ".json .html .css .scss .js .jsx .ts .tsx .md .yaml .yml",
    r"pretty-format-json": ".json",
    r"mdformat|markdownlint-fix": ".md",
    r"yamlfmt|pretty-format-yaml": ".yaml .yml",
    r"svgo": ".svg",
    r"oxipng|optipng": ".png",
}


def protect(corpus_folder: Path, staged: Path, target: Path) -> None:
    """Keep them away from what is about to become `target`, or else raise with the line that would."""
    if (top := git.top_if_any(corpus_folder.resolve())) is None:
        return
    home, stored = (path.resolve().relative_to(top).as_posix() for path in (corpus_folder, target))
    parts = storage.files_in(staged) if staged.is_dir() else [("", staged)]
    files = {f"{stored}/{name}".rstrip("/"): file for name, file in parts}
    for hook, name in _pre_commit_rewrites(top, files):
        raise CorpusError(
            f"pre-commit's {hook} would rewrite {name}, so nothing was recorded. Add this line at the top of "
            f".pre-commit-config.yaml, or its pattern to the `exclude` there, and try again:\n"
            f"  exclude: '^{re.escape(home).replace(chr(39), chr(39) * 2)}/'"
        )
    for name in _filtered(top, files):
        attributes, line = corpus_folder / ".gitattributes", f"*{Path(name).suffix} -filter"
        if line not in (known := attributes.read_text(encoding="utf-8")).splitlines():
            attributes.write_bytes(f"{known.rstrip()}\n{line}\n".encode())
        if any(_filtered(top, {name: files[name]})):
            raise CorpusError(
                f"A Git filter would rewrite {name}, so nothing was recorded. Add this line at the end of "
                f".git/info/attributes, and try again:\n  {home.replace(' ', '?')}/**/{line}"
            )


def _filtered(top: Path, files: dict[str, Path]) -> Iterator[str]:
    """The files that would not come back from Git as they went in. Git LFS gives back what it got."""
    try:
        answer = git.run(top, "check-attr", "-z", "--stdin", "filter", input="\0".join(files).encode())
    except git.GitError:
        return
    words = answer.decode().split("\0")
    for name, value in zip(words[0::3], words[2::3], strict=False):
        if value not in ("unspecified", "unset", "lfs"):
            data = files[name].read_bytes()
            with tempfile.TemporaryDirectory(prefix="redfirst-") as objects:
                apart = {"GIT_OBJECT_DIRECTORY": objects}
                blob = git.run(top, "hash-object", "-w", "--stdin", f"--path={name}", input=data, env=apart)
                back = git.run(
                    top, "cat-file", "--filters", f"--path={name}", blob.decode().strip(), env=apart
                )
            if back != data:
                yield name


def _pre_commit_rewrites(top: Path, files: dict[str, Path]) -> Iterator[tuple[str, str]]:
    import yaml

    try:
        settings = yaml.safe_load((top / ".pre-commit-config.yaml").read_bytes())
        hooks = [hook for repository in settings["repos"] for hook in repository["hooks"]]
        taken = [(str(hook["id"]), name) for name in files for hook in hooks if _takes(name, settings, hook)]
    except (OSError, yaml.YAMLError, LookupError, TypeError, re.error):
        # pre-commit itself refuses such a file, and so rewrites nothing.
        return
    for hook, name in taken:
        suffix = Path(name).suffix
        is_formatted = any(
            re.fullmatch(ids, hook) and suffix in each.split() for ids, each in _FORMATTERS.items()
        )
        data = files[name].read_bytes() if hook in _FIXERS else b"\0"
        if is_formatted or (b"\0" not in data[:1024] and re.search(_FIXERS[hook], data)):
            yield hook, name


def _takes(name: str, *scopes: Any) -> bool:
    return all(
        re.search(scope.get("files", ""), name) and not re.search(scope.get("exclude", "^$"), name)
        for scope in scopes
    )
