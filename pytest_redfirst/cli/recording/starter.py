"""The test that `reject` prints for a new defect."""

from __future__ import annotations

import json
import re
from textwrap import indent

from ...corpus.kinds import FONT, IMAGE
from ...corpus.records import Artifact


def starter_test(artifact: Artifact) -> str:
    suffix = artifact.path.suffix
    imports, argument = "red_first", "artifact"
    marker = (
        f"{_literal(artifact.defect)}, candidate={_literal(artifact.source or f'build/candidate{suffix}')}"
    )
    body = 'raise NotImplementedError("assert here what the rejected artifact gets wrong")'
    if artifact.code:
        marker, argument = _literal(artifact.defect), ""
    elif FONT.has(artifact.path):
        imports, body = "glyphs, red_first", "glyphs.assert_consistent(artifact, glyphs.CYRILLIC)"
    elif suffix == ".pdf":
        imports, body = "layout, red_first", "layout.assert_sound(artifact)"
    elif IMAGE.has(artifact.path):
        imports, body = (
            "images, red_first",
            f'images.assert_similar(artifact, "PATH/OF/GOOD{suffix}")',
        )
    name = re.sub(r"[^a-z0-9]+", "_", artifact.defect.lower()).strip("_") or "defect"
    module = f"from pytest_redfirst import {imports}\n\n@red_first({marker})\ndef test_{name}({argument}):\n"
    return indent(f"{module}    {body}\n", "    ")


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
