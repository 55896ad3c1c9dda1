"""The picture of a failed check. It is drawn once a real test has failed, and never for a trial."""

from __future__ import annotations

import hashlib
import io
from collections.abc import Generator
from pathlib import PurePath

import pytest

from ..corpus import state
from ..corpus.names import stored_name
from ..errors import RedfirstError
from ..measurement import CheckFailed
from . import payload
from .compat.exceptions import raised_in_unittest


class FailurePictures:
    """A plugin that puts the picture of a failed check on the test's report, for the reporter to save."""

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        files = _drawn(item, call) if call.when == "call" else {}
        report = yield
        if files:
            payload.attach(report, [], files)
        return report


def _drawn(item: pytest.Item, call: pytest.CallInfo[None]) -> dict[str, bytes]:
    """The picture to save, by its path. The failure is told where that is."""
    failure = call.excinfo.value if call.excinfo else next(iter(raised_in_unittest(item)), None)
    if not isinstance(failure, CheckFailed) or failure.draw is None:
        return {}
    png = io.BytesIO()
    try:
        failure.draw().save(png, "PNG")
    except (RedfirstError, OSError):
        return {}
    name = PurePath(item.name.replace("/", "_").replace("\\", "_") + ".png")
    path = f"{state.FOLDER}/pictures/{stored_name(name, hashlib.sha256(item.nodeid.encode()).hexdigest())}"
    failure.add_note(f"Picture: {path}")
    return {path: png.getvalue()}
