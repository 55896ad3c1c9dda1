"""Tests that need another plugin skip without it, except in the tox environments that must have it."""

import importlib.util
import os

import pytest


def require(module):
    if importlib.util.find_spec(module):
        return
    if os.environ.get("REDFIRST_OTHER_PLUGINS"):
        pytest.fail(f"{module} is not installed, and this environment exists to test beside it")
    pytest.skip(f"{module} is not installed")
