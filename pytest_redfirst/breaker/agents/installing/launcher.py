"""The command that a hook runs. It is committed, so it must serve every machine and every shell.

Plain `redfirst` needs the environment to be active, which in an editor started from the desktop it is not,
and it fails for a colleague who lacks the package. No one script suits both sh and PowerShell, so the script
is a Git alias: Git runs that with its own sh, on Windows too, from the top of the current repository.
"""

from __future__ import annotations

import re
import shutil
import sys
from pathlib import Path

from .... import git
from ..protocol import Agent

_USUAL_NAMES = (".venv", "venv")
_SCRIPT_FOLDERS = ("bin", "Scripts")
_ENVIRONMENT = r"[\w./-]+"

# The script has no quotes: single ones would end the alias, and Windows PowerShell drops double ones.
_SCRIPT = (
    # Without these two, a space or a bracket in a folder's name would need quotes.
    "IFS=; set -f",
    "env={environment}",
    "p=$PWD/$env/bin:$PWD/$env/Scripts",
    # An ignored environment is absent from a worktree or a nested repository. So each repository around this
    # one is tried, and the main checkout of each. The outer ones go first, since a nested one may be a
    # stranger's, and those of other users are passed over.
    "add() { [ -O $1/.git ] && p=$1/$env/bin:$1/$env/Scripts:$p; }",
    "unset GIT_DIR GIT_WORK_TREE; d=$PWD",
    "while [ x$d != x${d%/*} ]",
    "do [ -f $d/.git ] && add $(cd $d && cd $(git rev-parse --git-common-dir)/.. && pwd)",
    "add $d; d=${d%/*}; done 2>/dev/null",
    "PATH=$p:$PATH; cd ./$GIT_PREFIX",
    "command -v redfirst >/dev/null && exec redfirst hook {agent}",
    # A file in Git's own folder remembers that the person has been told.
    "told=$(git rev-parse --git-common-dir 2>/dev/null || echo ${TMPDIR:-/tmp})/redfirst-missing",
    "[ -e $told ] && echo {} && exit; true >$told",
    "m=$(echo redfirst is not installed here, so its hooks are off.); echo $m >&2",
    # Copilot has no message for the person, so its model is told. $q is a double quote.
    "key=systemMessage; [ $COPILOT_PROJECT_DIR ] && key=additionalContext",
    r"q=$(printf \\42); echo {$q$key$q:$q$m$q}",
)

# What `install` writes, or once wrote. Any other command that runs `redfirst hook` is the user's own.
_GENERATED = re.compile(
    r"redfirst hook \w+|git -c 'alias\.redfirst=!"
    rf"(?:IFS=; set -f; env=({_ENVIRONMENT});|PATH=({_ENVIRONMENT})/bin:[\w./-]+/Scripts:\$PATH )"
    r"[^']*' redfirst(?:; exit 0)?"
)


def command(agent: Agent, root: Path, installed: list[str]) -> str:
    """The command for this project, given those of the hooks that are installed already."""
    earlier = None
    for each in installed:
        if not (generated := _GENERATED.fullmatch(each)):
            return each
        earlier = earlier or generated[1] or generated[2]
    line = f"redfirst hook {agent.name}"
    if shutil.which("git"):
        environment = environment_in(root) or earlier or _USUAL_NAMES[0]
        script = "; ".join(_SCRIPT).replace("{environment}", environment).replace("{agent}", agent.name)
        line = f"git -c 'alias.redfirst=!{script}' redfirst"
        # Whatever else goes wrong, such as an environment whose Python is gone, must not read as a denial.
        line += "" if agent.denies_by_exit_code else "; exit 0"
    return line


def environment_in(root: Path) -> str | None:
    """The project's own environment, from the top of the repository, if it has one that holds us."""
    root = root.resolve()
    top = git.top_if_any(root) or root
    usual = [folder / name for folder in (root, top) for name in _USUAL_NAMES]
    for environment in (*usual, Path(sys.prefix).resolve()):
        if environment.is_relative_to(top) and _holds_us(environment):
            name = environment.relative_to(top).as_posix()
            if re.fullmatch(_ENVIRONMENT, name, re.ASCII):
                return name
    return None


def _holds_us(environment: Path) -> bool:
    return any(any((environment / folder).glob("redfirst*")) for folder in _SCRIPT_FOLDERS)
