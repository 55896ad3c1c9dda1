"""The report as one HTML file: no script, nothing fetched, and under 10 MB whatever the corpus holds.

`entries` joins the run to the corpus; `matrix`, `plot` and `timeline` lay the results out; `gallery` picks
and draws the previews. The templates only place what those give them, and escape all of it.
"""

from __future__ import annotations

import jinja2
import pluggy

from ...corpus.names import folded
from ...corpus.reading import Corpus
from ...text import clipped, counted, printable
from ...verdicts.results import gate_failed
from .. import changed
from ..model import Report
from ..wording import alike, is_about_gates, standing, summary
from . import close_ups, gallery, wording
from .entries import Section, sections_of
from .matrix import matrix
from .plot import is_thin, plots
from .timeline import replays

PAGE_BYTES = 9_500_000


def render(report: Report, corpus: Corpus, pluginmanager: pluggy.PluginManager, run_seconds: float) -> str:
    templates = _templates()
    sections = sections_of(report)
    gallery.add_previews(sections, corpus, pluginmanager, run_seconds)

    approved = close_ups.approved(report["notices"], corpus.root)

    def page(bodies: dict[str, str]) -> str:
        return templates.get_template("page.html").render(
            report=report,
            project=corpus.root.name,
            failed_gates=alike(filter(gate_failed, report["gates"])),
            approved=approved,
            sections=sections,
            bodies=bodies,
            anchors={section.key: section.anchor for section in sections if section.key in bodies},
        )

    return page(_bodies(sections, templates.get_template("defect.html"), PAGE_BYTES - len(page({}).encode())))


def _bodies(sections: list[Section], template: jinja2.Template, room: int) -> dict[str, str]:
    """The sections that fit. One that is too large has another try without its folded rows."""
    bodies = {}
    for section in sections:
        forms = (template.render(section=section, brief=brief) for brief in (False, True))
        body = next((form for form in forms if len(form.encode()) <= room), None)
        if body is None:
            break
        room -= len(body.encode())
        bodies[section.key] = body
    return bodies


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(
        matrix=matrix,
        plots=plots,
        is_thin=is_thin,
        replays=replays,
        summary=summary,
        standing=standing,
        gate_failed=gate_failed,
        is_about_gates=is_about_gates,
        changed=changed,
        counted=counted,
        TONES=wording.TONES,
        MISTAKES=wording.MISTAKES,
    )
    templates.filters.update(clip=clipped, folded=folded, test_name=wording.test_name)
    return templates
