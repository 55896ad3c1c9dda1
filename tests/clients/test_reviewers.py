"""Each reviewer command that the skill offers works as it is written."""

import json
import re
import sys
from importlib.resources import files

import pytest
from PIL import Image

from .clients import Claude, Codex, Copilot, call

SKILL = files("pytest_redfirst.breaker.agents.installing").joinpath("skill.md").read_text(encoding="utf-8")
GATE = """
@red_first("too-dark", candidate="page.png")
def test_light(artifact):
    from PIL import Image

    assert Image.open(artifact).getpixel((0, 0)) > 100
"""


@pytest.mark.parametrize("kind", [Claude, Codex, Copilot])
def test_the_model_gets_the_question_and_the_picture_and_its_answer_is_read(
    programs, project, tmp_path, kind
):
    for grey, name in ((0, "old.png"), (200, "page.png")):
        Image.new("L", (64, 64), grey).save(project.root / name)
    project.redfirst("reject", "too-dark", "old.png", "--reason", "Too dark")
    project.write("tests/redfirst/too-dark/defect.yaml", "description: The page is gloomy.\n")
    project.tests(GATE)
    reviewer = re.search(rf'--reviewer "({kind.name} [^"]*)"', SKILL)[1]
    replies = [call("Read", {"file_path": "sample.png"}), "PASS"] if kind is Claude else ["PASS"]
    command = [sys.executable, "-m", "pytest_redfirst", "validate", "too-dark", "--reviewer", reviewer]
    result = kind(programs, tmp_path, project.root).run(command, replies * 2)
    assert "The reviewer passed 1 rejected control" in result["output"]
    last = json.dumps(result["requests"][-1])
    assert "The page is gloomy." in last and re.search("image/(png|jpeg|webp)", last)
