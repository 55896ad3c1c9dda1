"""These tests start the real clients, and run only where REDFIRST_CLIENTS names the folder that has them."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from .clients import ISOLATED


@pytest.fixture(scope="session")
def programs():
    if not (folder := os.environ.get("REDFIRST_CLIENTS")):
        pytest.skip("The real clients are opt-in: tox -e clients")
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"], capture_output=True).returncode:
        pytest.skip("No network namespace can be made here, and a client never runs without one")
    return Path(folder).resolve()
