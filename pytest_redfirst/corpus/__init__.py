"""The records on disk. Knows nothing of pytest."""

from __future__ import annotations

import os
from pathlib import Path

DEFAULT_CORPUS = "tests/redfirst"


def corpus_folder(root: Path, setting: str) -> Path:
    return root.joinpath(os.path.normpath(root / setting.replace("\\", "/")))
