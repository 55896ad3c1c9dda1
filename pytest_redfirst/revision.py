"""Finding the commit that a branch is compared with."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from . import git
from .errors import RedfirstError
from .shell import command

_IN_CI = "In GitHub Actions, check out with `fetch-depth: 0`; in GitLab, set `GIT_DEPTH: 0`."


def merge_base(root: Path, ref: str, option: str) -> str:
    """The commit at which HEAD left `ref`, which was given with `option`. An error says how to get it."""
    if not ref.strip():
        raise RedfirstError(f"{option} is empty. Give a branch or a commit, such as origin/main.")
    with suppress(git.GitError):
        return git.line(root, "merge-base", "--end-of-options", "HEAD", ref)
    given = f"{option}={ref}"
    try:
        shallow = git.line(root, "rev-parse", "--is-shallow-repository") == "true"
    except git.GitError as error:
        raise RedfirstError(f"{given} needs a Git repository: {error.said or error}") from None
    try:
        git.commit(root, ref)
    except git.GitError:
        raise RedfirstError(f"{given}: {_how_to_get(root, ref, option, shallow)}") from None
    cause = (
        f"this clone is shallow and lacks the merge base. Run:\n  git fetch --unshallow\n{_IN_CI}"
        if shallow
        else "it shares no history with HEAD. Name the branch that this change will be merged into."
    )
    raise RedfirstError(f"{given}: {cause}")


def _how_to_get(root: Path, ref: str, option: str, shallow: bool) -> str:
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
        return f"this clone has no such branch of its own. Use:\n  {command(f'{option}={tracking}')}"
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
