"""Finding the installed copies of the project's packages, so that a child can import the copy in their place.

An editable install leads back into the project, which `redirect` sees for itself. A wheel does not: its files
must be matched with the project's by their paths.
"""

from __future__ import annotations

import sys
import sysconfig
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from ..corpus.sources import Changes
from ..corpus.suite import Suite
from .contents import Contents


def unit_of(name: str, root: Path, changes: Changes) -> PurePosixPath:
    """What is installed as a whole: the outermost regular package that holds the file, or the file."""
    path = PurePosixPath(name)
    for folder in reversed(path.parents[:-1]):
        marker = f"{folder}/__init__.py"
        if folder.name != "src" and ((root / marker).is_file() or marker in changes):
            return folder
    return path


def revived(root: Path, changes: Changes) -> set[PurePosixPath]:
    units = {unit_of(name, root, changes) for name, data in changes.items() if data is not None}
    return {unit for unit in units if not (root / unit).exists() or f"{unit}/__init__.py" in changes}


def installed_copies(contents: Contents, units: Iterable[PurePosixPath]) -> dict[Path, PurePosixPath]:
    folders = _install_folders(contents)
    installed: dict[Path, PurePosixPath] = {}
    suite = Suite(contents.root)
    # Many projects have a package named `tests`, and an installed one is most likely another project's.
    for unit in (each for each in units if not (suite.holds(str(each)) or suite.holds(f"{each}/"))):
        is_package = (contents.root / unit).is_dir()
        # The folders above a unit are a source folder, such as src, and then a namespace.
        for start in range(len(unit.parts)) if is_package or unit.suffix == ".py" else ():
            places = [folder.joinpath(*unit.parts[start:]) for folder in folders]
            found = [each for each in places if (each / "__init__.py" if is_package else each).is_file()]
            installed |= dict.fromkeys(found, unit)
            if found:
                break
    return installed


def only_installed(root: Path, installed: Mapping[Path, PurePosixPath]) -> dict[str, Path]:
    """What the build added to a package: compiled modules, a version file, data."""
    files = {
        f"{unit}/{file.relative_to(place).as_posix()}": file
        for place, unit in installed.items()
        if place.is_dir()
        for file in place.rglob("*")
        if file.parent.name != "__pycache__" and file.is_file()
    }
    return {name: file for name, file in files.items() if not (root / name).exists()}


def _install_folders(contents: Contents) -> list[Path]:
    standard = {Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "platstdlib")}
    return [
        folder
        for folder in dict.fromkeys(Path(entry).resolve() for entry in sys.path if isinstance(entry, str))
        if folder not in standard
        and (
            not folder.is_relative_to(contents.root)
            or folder.name.startswith("__editable__")
            or any(map(folder.is_relative_to, contents.environments))
        )
    ]
