"""Fonts, kept between calls, and the instances of them that checkers measure.

The cache is looked up by content: the file is read on every call and compared byte for byte. A name, a size
or a date would be wrong, because a proof hands over one artifact after another under the same name.
"""

import threading
from collections.abc import Mapping

import uharfbuzz as hb

from ...errors import CannotMeasure
from . import fontfile
from .fontfile import Source
from .instance import Instance, described

Location = Mapping[str, float] | str
Features = Mapping[str, bool | int]

_CACHED_FONTS = 8
_CACHED_BYTES = 64 * 2**20
_CACHED_INSTANCES = 64
_FULL_NAME = 4


class Font:
    """One font file, unpacked: its faces, and the instances of them that have been asked for."""

    def __init__(self, data: bytes, name: str) -> None:
        self.data = data
        self.name = name
        self.sfnt = fontfile.unpack(data, name)
        blob = hb.Blob(self.sfnt)
        self.faces = [hb.Face(blob, index) for index in range(max(hb.Face(blob).count, 1))]
        self._instances: dict[object, Instance] = {}
        for face in self.faces:
            _check_readable(face, name)

    def instances(
        self,
        *,
        location: Location | None = None,
        features: Features | None = None,
        language: str | None = None,
        face: int | None = None,
    ) -> list[Instance]:
        """Every face of a collection and every named instance of a variable font, unless one is chosen."""
        if face is not None and face not in range(len(self.faces)):
            raise CannotMeasure(f"{self.name} has faces 0 to {len(self.faces) - 1}, and no face {face!r}.")
        _check_features(features)
        if language is not None and not isinstance(language, str):
            raise CannotMeasure(f"language= takes a name such as 'bg', not {language!r}.")
        found = []
        for chosen in self.faces if face is None else [self.faces[face]]:
            title = f"face {chosen.index}, {chosen.get_name(_FULL_NAME)}" if len(self.faces) > 1 else ""
            for style, axes in self._locations(chosen, location):
                place = ", ".join(filter(None, [title, style]))
                key = (place, *axes.items(), None, *(features or {}).items(), language)
                if key not in self._instances:
                    if len(self._instances) >= _CACHED_INSTANCES:
                        self._instances.clear()
                    self._instances[key] = Instance(self.sfnt, chosen, axes, features or {}, language, place)
                found.append(self._instances[key])
                found[-1].file = self.name
        return found

    def instance(
        self,
        *,
        location: Location | None = None,
        features: Features | None = None,
        language: str | None = None,
        face: int | None = None,
    ) -> Instance:
        """The first face at its default location, unless another is chosen."""
        return self.instances(location=location or {}, features=features, language=language, face=face or 0)[
            0
        ]

    def instance_like(self, other: Instance) -> Instance:
        """The instance of this build that corresponds to one of another build."""
        face = other.font.face.index if len(self.faces) > 1 else 0
        tags = {axis.tag for axis in self.faces[0].axis_infos}
        axes = {tag: value for tag, value in other.axes.items() if tag in tags}
        return self.instance(location=axes, features=other.features, language=other.language, face=face)

    def _locations(self, face: hb.Face, location: Location | None) -> list[tuple[str, dict[str, float]]]:
        axes = {axis.tag: axis for axis in face.axis_infos}
        named = [
            (face.get_name(style.subfamily_name_id) or "", dict(zip(axes, style.design_coords, strict=True)))
            for style in face.named_instances
        ]
        if isinstance(location, str):
            if location not in dict(named):
                names = ", ".join(dict(named)) or "none"
                raise CannotMeasure(f"{self.name} has no instance named {location!r}. It has: {names}.")
            named = [(location, dict(named)[location])]
        elif location is not None or not named:
            for tag, value in (location or {}).items():
                if tag not in axes or not axes[tag].min_value <= value <= axes[tag].max_value:
                    ranges = ", ".join(f"{a.tag} {a.min_value:g} to {a.max_value:g}" for a in axes.values())
                    raise CannotMeasure(f"{self.name} has no {tag}={value}. Its axes: {ranges or 'none'}.")
            named = [("", {tag: axis.default_value for tag, axis in axes.items()} | dict(location or {}))]
        return [(described(style, at), at) for style, at in named]


def _check_readable(face: hb.Face, name: str) -> None:
    """HarfBuzz drops a table that makes no sense, and the font would merely seem to lack its kerning."""
    for tag, usable in (
        ("maxp", face.glyph_count),
        ("GPOS", face.has_layout_positioning),
        ("GSUB", face.has_layout_substitution),
    ):
        # The first two bytes are the major version.
        if tag in face.table_tags and not (usable and face.reference_table(tag).data[:2] <= b"\0\1"):
            raise CannotMeasure(f"{name} is damaged: its {tag!r} table cannot be read.")


def _check_features(features: Features | None) -> None:
    if features is not None and not (
        isinstance(features, Mapping)
        and all(len(str(tag)) == 4 and isinstance(value, int) for tag, value in features.items())
    ):
        raise CannotMeasure(f"features= takes four-letter tags, as in {{'tnum': True}}, not {features!r}.")


_cache: list[Font] = []
_lock = threading.Lock()


def load(source: Source) -> Font:
    data, name = fontfile.read(source), fontfile.name_of(source)
    with _lock:
        font = next((font for font in _cache if font.data == data), None) or Font(data, name)
        font.name = name
        _cache[:] = [font, *(other for other in _cache if other is not font)][:_CACHED_FONTS]
        while len(_cache) > 1 and sum(len(kept.sfnt) for kept in _cache) > _CACHED_BYTES:
            _cache.pop()
    return font
