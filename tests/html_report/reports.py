"""Reports written by hand, for what no small project would give, and a reader for the page."""

import base64
import io
from dataclasses import asdict
from html.parser import HTMLParser

import pytest
from PIL import Image

from pytest_redfirst import hookspecs
from pytest_redfirst.corpus.reading import Corpus
from pytest_redfirst.measurement import Measurement
from pytest_redfirst.report.html import render
from pytest_redfirst.verdicts.results import unobserved


def measured(value, limit=1.0, name="size", bound="at_most", unit=""):
    return asdict(Measurement(name, value, limit, bound, unit))


def result(name, role="rejected", outcome=None, **observed):
    outcome = outcome or ("red" if role == "rejected" else "green")
    return {
        **unobserved(),
        "name": name,
        "role": role,
        "outcome": outcome,
        "cause": "",
        "red_cases": [],
        **observed,
    }


def case(candidate="passed", **fields):
    return {
        **unobserved(),
        "id": "test_a.py::test_a",
        "candidate": candidate,
        "path": "",
        "sha256": "",
        **fields,
    }


def gate(artifacts=(), **fields):
    return {
        "id": "test_a.py::test_a",
        "defect": "flaw",
        "faces": "files",
        "file": "test_a.py",
        "line": 3,
        "proof": "proven",
        "candidate": "passed",
        "message": "",
        "advice": "",
        "never_red": [],
        "artifacts": list(artifacts),
        "cases": [case()],
        "hidden": None,
        **fields,
    }


def recorded(name, role="rejected", defect="flaw", **fields):
    return {
        "name": name,
        "role": role,
        "path": f"corpus/{defect}/{role}/{name}",
        "reason": "",
        "date": "",
        "where": "",
        "code": "",
        "deliberate": False,
        "escape": False,
        "retired": None,
        "pins": {},
        "pictures": [],
        **fields,
    }


def defect(artifacts=(), **fields):
    return {
        "name": "flaw",
        "description": "",
        "taste": False,
        "rejections": 1,
        "tripped": False,
        "stage": "done",
        "recommendation": "continue",
        "advice": "",
        "ran": True,
        "asks": bool(fields.get("advice")),
        "validations": [],
        "uncaught": [],
        "hidden": None,
        "artifacts": list(artifacts),
        **fields,
    }


def report(gates=(), defects=(), **fields):
    return {
        "format": 1,
        "ok": True,
        "strict": False,
        "base": None,
        "changed": None,
        "notices": [],
        "problems": [],
        "gates": list(gates),
        "defects": list(defects),
        "hidden": None,
        **fields,
    }


def saying(text):
    """A report with this text wherever a user's words can land."""
    span = {"start": text, "end": text, "steps": 1, "expected": text, "actual": text, "holds": False}
    seen = {"message": text, "measurements": [measured(2, name=text, unit=text)], "timeline": [span]}
    words = {"defect": text, "message": text, "advice": f"{text}\n  {text}"}
    cases = [case("failed", id=text, path=text, **seen)]
    artifacts = [
        recorded(text, reason=text, date=text, where=text),
        recorded("old", retired=text, reason=text),
    ]
    return report(
        [
            gate(
                [result(text, **seen)],
                id=text,
                file=text,
                candidate="failed",
                cases=cases,
                never_red=[text],
                **words,
            )
        ],
        [defect(artifacts, name=text, description=text, advice=text), defect(name="other")],
        ok=False,
        base=text,
        notices=[{"kind": "waiver", "defect": text, "message": text}],
        problems=[{"kind": "weakened", **words}],
    )


def rendered(report, root, *plugins, run_seconds=1000):
    manager = pytest.PytestPluginManager()
    manager.add_hookspecs(hookspecs)
    for plugin in plugins:
        manager.register(plugin)
    return Page(render(report, Corpus(root / "corpus", root), manager, run_seconds))


def page_of_files(root, files, *plugins, **observed):
    """The page for one gate that was red on each of these files."""
    folder = root / "corpus" / "flaw" / "rejected"
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    names = list(dict.fromkeys(name.partition("/")[0] for name in files))
    results = [result(name, **observed) for name in names]
    return rendered(report([gate(results)], [defect(map(recorded, names))]), root, *plugins)


def encoded(image, kind="PNG"):
    file = io.BytesIO()
    image.save(file, kind)
    return file.getvalue()


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.elements, self._texts = source, [], []
        self.feed(source)
        self.text = " ".join(" ".join(self._texts).split())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        if self.lasttag != "style":
            self._texts.append(data)

    def values(self, attribute):
        return [attrs[attribute] for _, attrs in self.elements if attribute in attrs]

    def count(self, css_class):
        return sum(css_class in value.split() for value in self.values("class"))

    @property
    def pictures(self):
        encodings = [url.partition(",")[2] for url in self.values("src") if "svg+xml" not in url[:30]]
        return [Image.open(io.BytesIO(base64.b64decode(each))).convert("RGB") for each in encodings]
