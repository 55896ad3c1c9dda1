"""The picture of a failed check. It is drawn here, once a real test has failed, and never for a proof."""

from __future__ import annotations

import base64
import hashlib
import io
from pathlib import PurePath

import pytest

from ...corpus import state
from ...corpus.names import stored_name
from ...errors import RedfirstError
from ...measurement import CheckFailed
from ..compat.internals import raised_in_unittest


def drawn(item: pytest.Item, call: pytest.CallInfo[None]) -> dict[str, str]:
    """The picture for the controller to save, by its path. The failure is told where that is."""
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
    return {path: base64.b64encode(png.getvalue()).decode()}
