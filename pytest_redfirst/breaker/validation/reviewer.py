"""A command as the reviewer: one run for each sample, which knows nothing of the others."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ... import git
from ...errors import RedfirstError
from ...processes import Overran, run_bounded
from .answers import Answer, Sample, Word, conclusion_of
from .blinding import BlindSamples
from .command_line import filled

_PROMPT = """\
Judge whether one sample shows this defect:

{question}

The sample is {file}, in the current folder.{picture}
It may or may not have the defect. Judge this defect alone, from what you see in the sample.
End your answer with a line that holds one word: FAIL if the sample has the defect, or PASS if it has not.
"""
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_WORDS: dict[str, Word] = {"PASS": "PASS", "FAIL": "FAIL"}
_REMARK = 600


@dataclass(frozen=True)
class Reviewer:
    """A shell command that answers PASS or FAIL for one sample at a time."""

    line: str
    root: Path
    timeout: float

    def review(self, blind: BlindSamples, rounds: int, progress: Callable[[], None]) -> list[Answer]:
        """Ask about every sample, for as many rounds as the review can still pass."""
        if "{image}" in self.line and blind.no_pictures:
            raise RedfirstError(f"There is no {{image}} to give, because {blind.no_pictures}. Use {{file}}.")
        answers: list[Answer] = []
        for _ in range(rounds):
            for sample in blind.shuffled():
                answers.append(self._ask(blind, sample))
                progress()
            if conclusion_of(answers).result != "pass":
                break
        return answers

    def _ask(self, blind: BlindSamples, sample: Sample) -> Answer:
        with tempfile.TemporaryDirectory(prefix="review-", ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch)
            file, picture = blind.hand_out(sample, folder)
            prompt = _PROMPT.format(
                question=blind.questions[0],
                file=file.name,
                picture=f" {picture.name} is a picture of it." if picture else "",
            )
            line = filled(self.line, {"file": file} | ({"image": picture} if picture else {}), Path.cwd())
            try:
                done = run_bounded(line, folder, self._environment(), prompt.encode(), self.timeout)
            except Overran as error:
                return Answer(sample, None, f"It {error}.")
        output, errors = (_COLOUR.sub("", each.decode("utf-8-sig", "replace")) for each in done[1:])
        if done.code:
            return Answer(sample, None, f"It exited with code {done.code}: {_end(errors) or _end(output)}")
        if word := last_word(output):
            return Answer(sample, word, _end(output))
        return Answer(sample, None, f"Its last line is neither PASS nor FAIL: {_end(output) or 'no output'}")

    def _environment(self) -> dict[str, str]:
        """Ours, without what would lead a model's tools back to the project and its labelled corpus."""
        here = {str(self.root), str(Path.cwd())}
        return {
            name: value
            for name, value in git.environment().items()
            if name not in ("PWD", "OLDPWD")
            and not name.startswith(("PYTEST_", "REDFIRST_"))
            and (value not in here or name.endswith(("PATH", "HOME", "USERPROFILE")))
        }


def last_word(output: str) -> Word | None:
    """The answer, if the last line is that and no more. Models like to set it in bold or add a full stop."""
    lines = output.strip().splitlines()
    return _WORDS.get(lines[-1].strip(" \t*_`.").upper()) if lines else None


def _end(text: str) -> str:
    text = text.strip()
    return text if len(text) <= _REMARK else "…" + text[-_REMARK:]
