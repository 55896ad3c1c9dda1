"""Running git without touching the user's index or working tree, even from inside a git hook."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from .errors import RedfirstError

# A hook or `rebase --exec` sets some of these, and they would send git to that repository from any folder.
_REDIRECTIONS = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE"),
    *("GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"),
)
_WHOLE_INDEX = ("-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=")
_LENIENT_LFS = ("-c", "lfs.skipdownloaderrors=true", "-c", "filter.lfs.required=false")


class GitError(RedfirstError):
    """Git is not installed, or refused."""

    def __init__(self, message: str, said: str = "") -> None:
        super().__init__(message)
        self.said = said
        """What git wrote to standard error."""


def environment() -> dict[str, str]:
    """This process's environment, for a child that must find its repository from its own folder."""
    return {name: value for name, value in os.environ.items() if name not in _REDIRECTIONS}


def run(folder: Path, *arguments: str, input: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
    """The output of git, run in `folder`. `env` adds to the environment."""
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=folder,
            env={**environment(), "GIT_OPTIONAL_LOCKS": "0", **(env or {})},
            input=input,
            capture_output=True,
        )
    except OSError as error:
        raise GitError(f"git cannot be started in {folder}: {error.strerror}. Is it installed?") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        raise GitError(f"`git {' '.join(arguments)}` failed in {folder}: {said}", said)
    return done.stdout


def line(folder: Path, *arguments: str) -> str:
    return os.fsdecode(run(folder, *arguments)).rstrip("\r\n")


def names(folder: Path, *arguments: str) -> list[str]:
    """The entries of a listing that was asked for with `-z`."""
    return os.fsdecode(run(folder, *arguments)).split("\0")[:-1]


def top(folder: Path) -> Path:
    """The top of the working tree that holds `folder`."""
    return Path(os.path.normpath(line(folder, "rev-parse", "--show-toplevel")))


def top_if_any(folder: Path) -> Path | None:
    """As `top`, for where git may be missing or too slow to start. `folder` must be resolved."""
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def commit(folder: Path, revision: str) -> str:
    """The full hash of the commit that `revision` names."""
    try:
        return line(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    except GitError:
        shallow = line(folder, "rev-parse", "--is-shallow-repository") == "true"
        hint = (
            " This clone is shallow: run `git fetch --unshallow` "
            "(in GitHub Actions, check out with `fetch-depth: 0`)."
        )
        raise GitError(f"Git knows no commit {revision!r} in {folder}.{hint if shallow else ''}") from None


def export(
    folder: Path,
    revision: str,
    target: Path,
    only: Iterable[str] | None = None,
    *,
    keep_pointers: bool = False,
) -> Path:
    """Write the repository's files at `revision` into `target`, and return where `folder` lies in it.

    `only` names the files wanted, from `folder`. Unlike `git archive`, this keeps `export-ignore` files.
    With `keep_pointers`, a file that Git LFS cannot download is written as its pointer, and is no error.
    """
    repository, _, prefix = line(folder, "rev-parse", "--show-toplevel", "--show-prefix").partition("\n")
    target.mkdir(parents=True, exist_ok=True)
    listing = b"".join(os.fsencode(prefix + name) + b"\0" for name in only or ())
    which = ["--all"] if only is None else ["-z", "--stdin"]
    with tempfile.TemporaryDirectory(prefix="redfirst-") as scratch:
        index = {"GIT_INDEX_FILE": str(Path(scratch, "index"))}
        run(Path(repository), *_WHOLE_INDEX, "read-tree", "--end-of-options", revision, env=index)
        where = f"--prefix={target.absolute().as_posix()}/"
        settings = [*_WHOLE_INDEX, *(_LENIENT_LFS if keep_pointers else ())]
        run(Path(repository), *settings, "checkout-index", "--force", where, *which, input=listing, env=index)
    return target / prefix
