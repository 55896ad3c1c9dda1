"""What can go out of date without a sound: the JSON format on its page, and the list of enforced examples."""

import dataclasses
import re
import typing
from pathlib import Path

import yaml

from pytest_redfirst.measurement import Finding, Measurement, Span
from pytest_redfirst.report.model import Report

ROOT = Path(__file__).parents[2]


def words_of(kind):
    """Every key and every fixed value that a type allows."""
    if typing.is_typeddict(kind):
        for key, value in typing.get_type_hints(kind).items():
            yield key
            yield from words_of(value)
    for argument in typing.get_args(kind):
        yield from [argument] if isinstance(argument, str) else words_of(argument)


def test_the_page_names_every_key_and_value_of_the_json_report():
    page = "".join((ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("json.md", "changed.md"))
    page += (ROOT / "docs/changed.md").read_text(encoding="utf-8")
    fields = [field.name for kind in (Measurement, Finding, Span) for field in dataclasses.fields(kind)]
    assert {*words_of(Report), *fields} - {*re.findall(r"`([\w-]+)`", page)} == {""}


def test_the_workflow_enforces_every_example():
    workflow = yaml.safe_load((ROOT / ".github/workflows/ci.yml").read_bytes())
    examples = sorted(path.parent.name for path in ROOT.glob("examples/*/pytest.ini"))
    assert workflow["jobs"]["examples"]["strategy"]["matrix"]["example"] == examples
