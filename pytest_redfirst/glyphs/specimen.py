"""A specimen sheet: each script on the same guide lines as the Latin, with the faulty glyphs marked.

It names neither the file nor the typeface, because it is also shown to reviewers who must not know them.
"""

import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from ..measurement import Finding
from .charsets import (
    CYRILLIC,
    FIGURES,
    GREEK,
    LATIN,
    Chars,
    as_set,
    clusters,
    composed,
    kind_of,
    script_of,
    unique,
)
from .geometry.outlines import draw
from .geometry.painting import paint
from .opentype.font import load
from .opentype.fontfile import Source
from .opentype.instance import Instance

_WIDTH, _MARGIN, _LABELS = 900, 32, 72
_INK, _LATIN_INK, _FAULT, _FAULT_BACKGROUND = "#16181d", "#7d8593", "#c4262e", "#fde9e9"
_GUIDE, _BASELINE, _CAPTION = "#bcd7ee", "#7fb0da", "#6b7380"
_LARGE, _MEDIUM, _SMALL = 76, 46, 27
_MOST_IN_FOCUS = 28
_ALPHABETS = {"Cyrillic": CYRILLIC.basic, "Greek": GREEK.basic, "Latin": LATIN.basic}
_SENTENCES = {
    "Latin": "The quick brown fox jumps over the lazy dog",
    "Cyrillic": "Съешь же ещё этих мягких французских булок, да выпей чаю",
    "Greek": "Ξεσκεπάζω την ψυχοφθόρα βδελυγμία",
    "Armenian": "Այսօր եղանակը լավ է և մենք գնում ենք զբոսնելու",
    "Georgian": "დღეს კარგი ამინდია და ჩვენ სასეირნოდ მივდივართ",
    "Hebrew": "היום מזג האוויר יפה ואנחנו יוצאים לטיול בעיר",
    "Arabic": "الطقس جميل اليوم ونحن ذاهبون إلى السوق",
    "Devanagari": "आज मौसम अच्छा है और हम बाज़ार जा रहे हैं",
    "Bengali": "আজ আবহাওয়া ভালো এবং আমরা বাজারে যাচ্ছি",
    "Tamil": "இன்று வானிலை நன்றாக இருக்கிறது",
    "Thai": "วันนี้อากาศดี พวกเราจะไปเดินเล่น ที่ริมน้ำ",
}


class _Line(NamedTuple):
    """One line of a specimen sheet."""

    text: str
    size: int
    caption: str = ""
    lead: str = ""
    """Latin letters that open the line, for comparison."""


def specimen(font: Source, findings: Iterable[Finding] = (), chars: Chars = "") -> Image.Image:
    """Show `chars` and the findings' glyphs; with neither, the font's main scripts."""
    findings = list(findings)
    opened, place = load(font), re.search(r"\[at (.*)\]$", findings[0].message if findings else "")
    face = re.match(r"face (\d+)", place[1]) if place else None
    instance = opened.instance(face=int(face[1]) if face and int(face[1]) < len(opened.faces) else 0)
    axes = {tag: float(value) for tag, value in re.findall(r"(\w+)=(-?[\d.]+)", place[1] if place else "")}
    return specimen_of(instance.at(axes), findings, chars)


def specimen_of(instance: Instance, findings: Iterable[Finding], chars: Chars = "") -> Image.Image:
    # A misplaced mark is a fault of its cluster, and not of the bare letter.
    faulty = dict.fromkeys(composed(cluster) for finding in findings for cluster in clusters(finding.chars))
    asked = as_set(chars)
    focus = asked.text + "".join(filter(instance.has, asked.basic if not asked.text else "")) or "".join(
        faulty
    )
    lines = [part for line in _lines(instance, focus, "".join(faulty)) for part in _wrapped(instance, line)]
    heights = [round(line.size * 1.45) + (30 if line.caption else 0) for line in lines]
    picture = Image.new("RGB", (_WIDTH, sum(heights) + _MARGIN), "white")
    bottom = _MARGIN // 3
    for line, height in zip(lines, heights, strict=True):
        bottom += height
        _draw_line(picture, instance, line, bottom - round(line.size * 0.38), set(faulty))
    return picture


def _lines(instance: Instance, focus: str, faulty: str) -> Iterator[_Line]:
    def had(text: str) -> str:
        return "".join(char for char in text if instance.has(char) or char in faulty)

    concerned = {script_of(char) for char in focus + faulty}
    scripts = [
        name for name, letters in _ALPHABETS.items() if had(letters) and (name in concerned or not focus)
    ]
    shown = "".join(_ALPHABETS[name] for name in scripts)
    typed = clusters(focus)
    if 0 < len(typed) <= _MOST_IN_FOCUS:
        yield _Line(focus, _LARGE, "Close up", had("Hnxo"))
    for name in scripts:
        letters = had(_ALPHABETS[name])
        for kind, lead, caption in (("capital", "HO", name), ("lower-case", "hnxo", "")):
            if text := "".join(char for char in letters if kind_of(char) == kind):
                yield _Line(text, _MEDIUM, caption, "" if name == "Latin" else had(lead))
    if len(typed) > _MOST_IN_FOCUS and (rest := [c for c in dict.fromkeys(typed) if c not in shown]):
        yield _Line("".join(rest[:200]), _MEDIUM, "Other characters", had("Hnxo"))
    if (not focus or not set(focus).isdisjoint(FIGURES)) and (figures := had(FIGURES.chars + "&@%?!(+−=)")):
        yield _Line(figures, _MEDIUM, "Figures and symbols", had("Hx"))
    for number, text in enumerate(_running_text(instance, concerned, typed + clusters(faulty))):
        yield _Line(text, _SMALL, "" if number else "Text")
    if not focus and not scripts:
        own = [char for char in map(chr, sorted(instance.font.face.unicodes)) if char.isprintable()]
        yield _Line(unique("".join(own[:120])), _MEDIUM, "Characters")


def _running_text(instance: Instance, scripts: set[str], wanted: list[str]) -> Iterator[str]:
    """A sentence in each script, and then each wanted letter that the sentences lack, inside a word."""
    sentences = {
        script: [word for word in sentence.split() if all(map(instance.has, word))]
        for script, sentence in _SENTENCES.items()
        if script == "Latin" or script in scripts or not wanted
    }
    yield from (" ".join(words) for words in sentences.values() if words)
    shown = "".join(word for words in sentences.values() for word in words)
    by_script: dict[str, list[str]] = {}
    for cluster in dict.fromkeys(c for c in wanted if c[0].isalpha() and c not in shown):
        script = script_of(cluster[0])
        words, made = sentences.get(script) or [cluster * 2], by_script.setdefault(script, [])
        first, *rest = clusters(words[len(made) % len(words)].lower())
        made.append(
            "".join([cluster, *rest] if cluster.isupper() else [first, *rest[:1], cluster, *rest[1:]])
        )
    yield from (" ".join(words[:_MOST_IN_FOCUS]) for words in by_script.values())


def _wrapped(instance: Instance, line: _Line) -> Iterator[_Line]:
    room = (_WIDTH - 2 * _MARGIN - _LABELS) * instance.em / line.size - _indent(instance, line)
    # Lines of equal length, so that no letter is left alone on the last.
    whole = _advance(instance, line.text)
    target = whole / max(math.ceil(whole / (room - instance.em / 2)), 1)
    text = ""
    for cluster in re.findall(r"\S+ ?", line.text) if line.size == _SMALL else clusters(line.text):
        if text and (_advance(instance, text) >= target or _advance(instance, text + cluster) > room):
            yield line._replace(text=text)
            line, text = line._replace(caption=""), ""
        text += cluster
    yield line._replace(text=text)


def _advance(instance: Instance, text: str) -> float:
    return sum(placed.advance for placed in instance.shape(text))


def _indent(instance: Instance, line: _Line) -> float:
    return _advance(instance, line.lead) + instance.em / 4 if line.lead else 0


def _draw_line(
    picture: Image.Image, instance: Instance, line: _Line, baseline: int, faulty: set[str]
) -> None:
    pen, scale = ImageDraw.Draw(picture), line.size / instance.em
    start = _MARGIN + _indent(instance, line) * scale
    run = instance.shape(line.text, liga=False, calt=False)
    owners = [composed(cluster) for cluster in clusters(line.text) for _ in cluster]
    marked = [line.size > _SMALL and owners[placed.cluster] in faulty for placed in run]
    for placed, is_marked in zip(run, marked, strict=True):
        if is_marked and placed.advance > 0:
            left, top, bottom = start + placed.x * scale, baseline - line.size, baseline + line.size * 0.3
            pen.rectangle((left, top, left + placed.advance * scale, bottom), _FAULT_BACKGROUND)
    if line.caption:
        corner = (_MARGIN, baseline - line.size - 10)
        pen.text(corner, line.caption.upper(), _CAPTION, ImageFont.load_default(11), "ls")
    if line.size > _SMALL:
        _draw_guides(pen, instance, baseline, scale)
    lead = draw(instance.font, [instance.shape(line.lead)])[0] if line.lead else []
    paint(picture, lead, (_MARGIN, baseline), scale, _LATIN_INK)
    for contours, is_marked in zip(draw(instance.font, [[placed] for placed in run]), marked, strict=True):
        paint(picture, contours, (start, baseline), scale, _FAULT if is_marked else _INK)


def _draw_guides(pen: ImageDraw.ImageDraw, instance: Instance, baseline: int, scale: float) -> None:
    end, label_y = _WIDTH - _MARGIN - _LABELS + 10, baseline + 12
    for name, height in (
        ("baseline", 0),
        ("x-height", instance.x_height),
        ("cap height", instance.cap_height),
    ):
        if height is not None:
            y = baseline - (round(height * scale) + 1 if height else 0)
            label_y = min(y, label_y - 11)
            pen.line((_MARGIN, y, end, y), _GUIDE if height else _BASELINE)
            pen.text((end + 6, label_y), name, _CAPTION, ImageFont.load_default(10), "lm")
