"""Telling from its phrases whether a person's message finds fault with the work. No model is asked.

A message is read in every language of `complaints.toml`, which also says what each kind of phrase is. Code,
quotations and conditions ("if the title is too long, ...") are left out first. Each kind of phrase that is
found then adds its weight, once. No single word will do: "still", "wrong" and "your fix" are all common in
ordinary requests, and any two of them together are not.
"""

from __future__ import annotations

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any, Literal

Tone = Literal["ordinary", "complaint", "repeated"]

READ_AT_EACH_END = 300
"""In characters. People complain first or last, and any long brief has two cues somewhere in its middle."""

_WEIGHTS = {"repeated": 2, "complaint": 2, "fault": 1, "again": 1, "work": 1, "annoyed": 1, "calm": -1}
_ENOUGH = 2

_NOT_THEIR_WORDS = re.compile(
    r'```.*?(```|\Z)|`[^`\n]*`|"[^"\n]*"|“[^”\n]{0,200}”|«[^»\n]{0,200}»|「[^」\n]{0,200}」', re.DOTALL
)
_SENTENCE_END = re.compile(r"[.!?;](?=\s|$)|[。\n]|(?<=[^\x00-\x7f])[!?;]")
_ACCENTS_AND_APOSTROPHES = re.compile("[\u0300-\u036f'’]")


class _Language:
    """The phrases of one language, each list compiled into one pattern."""

    def __init__(self, table: dict[str, Any]) -> None:
        self._read_as = {ord(pair[0]): pair[1] for pair in table.get("read_as", "").split()}
        start, end = (r"(?<!\w)", r"(?!\w)") if table.get("spaces", True) else ("", "")
        self._patterns = {}
        for kind in (*_WEIGHTS, "unless", "praise"):
            phrases = _plain("|".join(table[kind])).replace(" ~ ", r" (?:\S+ ){0,4}")
            self._patterns[kind] = re.compile(f"{start}(?:{phrases}){end}", re.MULTILINE)

    def tone(self, sentences: list[str]) -> Tone:
        statements = []
        for sentence in sentences:
            kept = self._patterns["praise"].sub(" ", sentence.translate(self._read_as))
            statements.append(self._patterns["unless"].split(kept, maxsplit=1)[0].strip())
        found = {kind for kind in _WEIGHTS if self._patterns[kind].search("\n".join(statements))}
        if sum(_WEIGHTS[kind] for kind in found) < _ENOUGH:
            return "ordinary"
        return "repeated" if found & {"repeated", "again"} else "complaint"


def tone(message: str) -> Tone:
    text = _NOT_THEIR_WORDS.sub(" ", message).strip()
    if len(text) > 2 * READ_AT_EACH_END:
        text = f"{text[:READ_AT_EACH_END]}\n{text[-READ_AT_EACH_END:]}"
    text = _plain(text).casefold()
    sentences = [" ".join(each.split()) for each in _SENTENCE_END.split(text)]
    tones = {language.tone(sentences) for language in _languages()}
    return "repeated" if "repeated" in tones else "complaint" if "complaint" in tones else "ordinary"


def _plain(text: str) -> str:
    """Without accents and apostrophes, which people in a hurry leave out, and without full-width forms."""
    return unicodedata.normalize("NFC", _ACCENTS_AND_APOSTROPHES.sub("", unicodedata.normalize("NFKD", text)))


@cache
def _languages() -> list[_Language]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [_Language(table) for table in tables.values()]
