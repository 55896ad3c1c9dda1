"""Small scenes, each drawn twice by two renderers. In some, the thing in the middle has a defect.

Real pairs show what is harmless, but they seldom hold a small defect among their noise. These scenes do.
"""

from __future__ import annotations

import io
import math
import string
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from .image_text import FAMILIES, Coverage, Renderer, Style, write

SIDE = 48
_FINE = 4
"""Shapes are drawn this many times too large, and then reduced."""
_LETTERS = string.ascii_lowercase * 3 + string.ascii_uppercase + " " * 8 + "()%_=,:"
_LOOK_ALIKE = ["0689", "3568", "147", "aeocs", "nuh", "il", "tf", "+−="]
_SLIGHTEST = 1.5
"""A defect that changes less than this many pixels' worth of ink is hidden or too small, and is left out."""


@dataclass(frozen=True)
class Label:
    text: str
    centre: int
    """The number of the letter that stands at the label's place."""
    style: Style

    @classmethod
    def any(cls, random: Random) -> Label:
        alphabet = random.choice([string.digits * 2 + "...,−", _LETTERS])
        text = "".join(random.choices(alphabet, k=random.choice([1, 2, 3, 4, 9, 9])))
        size = round(2 * random.choice([random.uniform(9, 15)] * 3 + [random.uniform(15, 32)])) / 2
        angle = random.choice([0] * 9 + [90, 90, random.randrange(-60, 60)])
        style = Style(random.choice(FAMILIES), size, random.random() < 0.15, random.random() < 0.08, angle)
        return cls(text, len(text) // 2, style)

    def faulty(self, random: Random) -> Label:
        before, letter, after = self.text[: self.centre], self.text[self.centre], self.text[self.centre + 1 :]
        style, kind = self.style, random.randrange(14)
        if kind < 5 or len(self.text.strip()) < 2:
            like = next((group for group in _LOOK_ALIKE if letter in group and kind < 3), None)
            others = like or (string.digits if letter.isdigit() else string.ascii_lowercase)
            return replace(self, text=before + random.choice(others.replace(letter, "")) + after)
        if kind < 8:
            return replace(self, text=before + random.choice("....,,−-:1") + letter + after)
        families = [each for each in FAMILIES if each.has_serifs != style.family.has_serifs]
        # A family's own counterpart has nearly the same proportions, and is the hardest to tell from it.
        counterparts = [each for each in families if each.package == style.family.package] or families
        styles = [
            style._replace(is_bold=not style.is_bold),
            style._replace(is_slanted=not style.is_slanted),
            *(style._replace(family=random.choice(each)) for each in (families, counterparts, counterparts)),
            style._replace(size=round(style.size * random.uniform(1.22, 1.5))),
        ]
        return replace(self, style=random.choice(styles))

    def drawn(self, renderer: Renderer, x: float, y: float) -> Coverage:
        canvas = np.zeros((SIDE, SIDE), np.float32)
        write(canvas, self.text, self.style, renderer, x, y, self.centre)
        return canvas


@dataclass(frozen=True)
class Shape:
    """A line if it has two corners, and otherwise a regular polygon, filled if it has no stroke."""

    corners: int
    radius: float
    angle: float
    stroke: float
    dash: float = 0

    @classmethod
    def any(cls, random: Random) -> Shape:
        stroke = random.choice([1, 1, 1.1, random.uniform(0.7, 3)])
        if random.random() < 0.45:
            angle = random.choice([0, 0, 90, 90, random.uniform(0, 180)])
            dash = random.choice([0, 0, 0, random.uniform(2, 6)])
            return cls(2, random.choice([60, 60, random.uniform(2, 14)]), angle, stroke, dash)
        radius = random.choice([random.uniform(1.5, 7.5)] * 3 + [random.uniform(7, 30)])
        return cls(
            random.choice([3, 4, 4, 24, 24]), radius, 45, stroke * (radius > 3) * (random.random() < 0.35)
        )

    def faulty(self, random: Random) -> Shape:
        changes = [replace(self, radius=0)]
        if self.stroke:
            changes.append(replace(self, stroke=2 * self.stroke + 0.8))
        if self.corners == 2 and self.radius > 8:
            changes.append(replace(self, dash=0 if self.dash else random.uniform(3, 7)))
            changes.append(replace(self, angle=self.angle + random.uniform(30, 90)))
        elif self.corners > 2 and 3 < self.radius < 10:
            changes += [replace(self, corners=each) for each in (3, *[4, 24] * 4) if each != self.corners]
            changes.append(replace(self, stroke=0 if self.stroke else 1))
            changes.append(replace(self, radius=self.radius * 1.3 + 1.5))
        return random.choice(changes)

    def drawn(self, renderer: Renderer, x: float, y: float) -> Coverage:
        image = Image.new("L", (SIDE * _FINE,) * 2)
        pen = ImageDraw.Draw(image)
        # A square marker is as wide as a round one, so its corners lie further out.
        radius = self.radius * (math.sqrt(2) if self.corners == 4 else 1)
        turns = math.radians(self.angle) + 2 * math.pi * np.arange(self.corners) / self.corners
        points = np.stack([x + radius * np.cos(turns), y + radius * np.sin(turns)], axis=1)
        if renderer.phases == 1 and self.corners in (2, 4):
            points = np.round(points) + round(self.stroke) % 2 / 2
        points, width = points * _FINE - 0.5, round(self.stroke * _FINE)
        if not self.radius:
            pass
        elif self.dash:
            ends = np.linspace(*points, max(2, round(2 * radius / self.dash)))
            for start, end in zip(ends[::2], ends[1::2], strict=False):
                pen.line([*start, *end], 255, width)
        elif self.stroke:
            pen.line(np.vstack([points, points[:2]]).ravel().tolist(), 255, width)
        else:
            pen.polygon(points.ravel().tolist(), 255)
        return np.asarray(image.reduce(_FINE), np.float32) / 255


def scene(random: Random, ground: float, reach: int) -> NDArray[np.uint8]:
    """By one renderer, by another, and by that with a defect. Things move by up to `reach` pixels."""
    old = Renderer.any(random)
    new = old if random.random() < 0.15 else Renderer.any(random)
    first, second, faulty = np.full((3, SIDE, SIDE), ground, np.float32)
    together = np.array([random.uniform(-1, 1), random.uniform(-1, 1)]) * max(1.1, reach - 1)
    count = random.choice([1, 1, 1, 2, 2, 3, 5])
    middle = random.choice([count - 1, count - 1, random.randrange(count)])
    for number in range(count):
        is_middle = number == middle
        thing = random.choice([Label, Label, Shape] if is_middle else [Label, *[Shape] * 5]).any(random)
        place = np.array([SIDE / 2 + random.uniform(-1, 1) * (2 if is_middle else 20) for _ in "xy"])
        # Most things lie beside each other.
        if not is_middle and random.random() < 0.7:
            place[random.randrange(2)] = SIDE / 2 + random.choice([-1, 1]) * random.uniform(10, 20)
        apart = random.choice([0, 0, 0.5, 0.5, reach / 2]) * (not is_middle)
        moved = place + together + [random.uniform(-apart, apart) for _ in "xy"]
        strength = random.choice([1, 1, random.uniform(0.3 if is_middle else 0.1, 1)])
        ink = ground + strength * (255 * (ground < 128) - ground)
        if not is_middle and random.random() < 0.15:
            ink = random.uniform(0, 255)
        first += (ink - first) * thing.drawn(old, *place)
        sound = thing.drawn(new, *moved)
        second += (ink - second) * sound
        faulty += (ink - faulty) * (thing.faulty(random).drawn(new, *moved) if is_middle else sound)
    change = np.abs(faulty - second)[12:-12, 12:-12]
    if change.max() < 50 or change.sum() < _SLIGHTEST * np.ptp(second):
        return scene(random, ground, reach)
    if random.random() < 0.04:
        first = _as_jpeg(first, random.randrange(60, 95))
    return np.stack([first, second, faulty]).round().astype(np.uint8)


def _as_jpeg(levels: Coverage, quality: int) -> Coverage:
    stored = io.BytesIO()
    Image.fromarray(levels.round().astype(np.uint8)).save(stored, "JPEG", quality=quality)
    return np.asarray(Image.open(stored), np.float32)
