"""How often the prompt hook takes a complaint for one, and an ordinary request for a complaint.

Each line of a file of messages is a JSON object with `language`, `complaint` (true or false) and `text`.
Those of `reminder_messages.jsonl` were written and labelled by a model that had not seen the phrases.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path

from pytest_redfirst.breaker.agents.hooks import complaints

from .timing import print_table

MESSAGES = Path(__file__).with_name("reminder_messages.jsonl")


def measure(file: Path) -> None:
    messages = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines() if line.strip()]

    def reminded(language: str, is_complaint: bool) -> str:
        chosen = [
            m for m in messages if m["complaint"] == is_complaint and language in (m["language"], "All")
        ]
        return f"{sum(complaints.tone(each['text']) != 'ordinary' for each in chosen)} of {len(chosen)}"

    languages = [*sorted({each["language"] for each in messages}), "All"]
    print_table(
        "Messages that get the reminder",
        ["Language", "Complaints", "Ordinary requests"],
        [[language, reminded(language, True), reminded(language, False)] for language in languages],
    )


def main(data: Path | None) -> None:
    measure(MESSAGES)


if __name__ == "__main__":
    measure(Path(sys.argv[1]) if sys.argv[1:] else MESSAGES)
