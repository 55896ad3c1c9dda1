"""Which commit is the base, and what differs from it."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import Literal

from .. import git
from ..errors import RedfirstError
from ..shell import command

Status = Literal["added", "untracked", "changed"]

_IN_CI = "In GitHub Actions, check out with `fetch-depth: 0`; in GitLab, set `GIT_DEPTH: 0`."


def merge_base(root: Path, ref: str) -> str:
    if not ref.strip():
        raise RedfirstError("--redfirst-base is empty. Give a branch or a commit, such as origin/main.")
    option = f"--redfirst-base={ref}"
    try:
        shallow = git.line(root, "rev-parse", "--is-shallow-repository") == "true"
    except git.GitError as error:
        raise RedfirstError(f"{option} needs a Git repository: {error.said or error}") from None
    try:
        commit = git.commit(root, ref)
    except git.GitError:
        raise RedfirstError(f"{option}: {_how_to_get(root, ref, shallow)}") from None
    try:
        return git.line(root, "merge-base", "HEAD", commit)
    except git.GitError:
        cause = (
            f"this clone is shallow and lacks the merge base. Run:\n  git fetch --unshallow\n{_IN_CI}"
            if shallow
            else "it shares no history with HEAD. Name the branch that this change will be merged into."
        )
        raise RedfirstError(f"{option}: {cause}") from None


def _how_to_get(root: Path, ref: str, shallow: bool) -> str:
    remotes = git.line(root, "remote").split()
    if not remotes:
        branches = git.line(root, "for-each-ref", "--format=%(refname:short)", "--count=10", "refs/heads")
        return (
            "Git knows no such branch or commit, and has no remote to `git fetch` it from. "
            f"Its branches: {', '.join(branches.split()) or 'none'}."
        )
    remote, _, branch = ref.removeprefix("refs/remotes/").partition("/")
    named_a_remote = remote in remotes
    if not named_a_remote:
        remote, branch = "origin" if "origin" in remotes else remotes[0], ref
    if named_a_remote and not branch:
        return "it names no branch. GITHUB_BASE_REF is set only for pull requests."
    tracking = f"{remote}/{branch}"
    fetch = ["git", "fetch", *(["--unshallow"] if shallow else []), remote]
    if _is_known(root, tracking):
        return f"this clone has no such branch of its own. Use:\n  {command(f'--redfirst-base={tracking}')}"
    if set(branch) <= set("0123456789abcdef") and len(branch) >= 7:
        fetch += [branch] if len(branch) >= 40 else []
    elif not {"~", "^"} & set(branch):
        fetch.append(f"+{branch}:refs/remotes/{tracking}" if named_a_remote else f"{branch}:{branch}")
    cause = "this clone is shallow, and has" if shallow else "this clone has"
    return f"{cause} no such branch or commit. If the name is right, run:\n  {command(*fetch)}\n{_IN_CI}"


def _is_known(root: Path, ref: str) -> bool:
    try:
        return bool(git.commit(root, ref))
    except git.GitError:
        return False


def changes(top: Path, commit: str) -> dict[Path, Status]:
    """Each file of the working tree that differs from the commit, whether or not that is committed."""
    listing = git.names(top, "diff", "--name-status", "--no-renames", "-z", commit, "--")
    untracked = git.names(top, "ls-files", "--others", "--exclude-standard", "-z")
    found: dict[Path, Status] = {top / name: "untracked" for name in untracked}
    for status, name in zip(listing[::2], listing[1::2], strict=True):
        found[top / name] = "added" if status == "A" else "changed"
    return found


def former_folder(top: Path, commit: str, root: Path) -> str | None:
    """Where the project's folder was at the commit, if Git sees that its files were moved."""
    renames = git.names(top, "diff", "--name-status", "--find-renames", "--diff-filter=R", "-z", commit, "--")
    votes: Counter[str] = Counter()
    for old, new in zip(renames[1::3], renames[2::3], strict=True):
        if (top / new).is_relative_to(root):
            inside = (top / new).relative_to(root).as_posix()
            if f"/{old}".endswith(f"/{inside}"):
                votes[old.removesuffix(inside)] += 1
    return votes.most_common(1)[0][0] if votes else None
