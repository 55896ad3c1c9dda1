"""Any sequence of commands leaves a corpus that opens, with nothing lost."""

import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from pytest_redfirst.corpus import writing
from pytest_redfirst.corpus.reading import Corpus
from pytest_redfirst.errors import CorpusError

STEPS = st.tuples(
    st.sampled_from(["reject", "reject", "again", "replace", "accept", "retire", "mistake", "pin", "waive"]),
    st.sampled_from(["typo", "Typo", "é"]),
    st.sampled_from([b"", b"a", b"b", b"c"]),
    st.text(min_size=1).map(str.strip).filter(bool),
    st.integers(0, 5),
)


def apply(corpus, source, command, name, reason, number):
    known = corpus.find(name)
    artifact = known.artifacts[number % len(known.artifacts)] if known and known.artifacts else None
    if command in ("reject", "again", "accept"):
        role = "accepted" if command == "accept" else "rejected"
        added = writing.add(corpus, name, role, source, {"reason": reason}, again=command == "again")
        assert added.artifact.live
        assert added.artifact.path.read_bytes() == source.read_bytes()
        assert added.artifact.reason == reason or (
            known and added.artifact.name in {a.name for a in known.artifacts}
        )
    elif artifact and command == "replace":
        writing.add(corpus, name, artifact.role, source, {"reason": reason, "replaces": artifact.name})
    elif artifact and command == "pin":
        writing.pin(corpus, name, {artifact: [writing.NewPin(source, "reference.txt")]})
    elif artifact and command == "waive":
        writing.decide(corpus, known, "waiver", {"reason": reason})
    elif artifact:
        writing.retire(corpus, name, f"{artifact.role}/{artifact.name}", reason, mistake=command == "mistake")


def facts(corpus):
    defects = [corpus.defect(name) for name in corpus.names()]
    assert [defect.damage for defect in defects] == [""] * len(defects)
    stored = {
        (each.path, each.path.read_bytes(), each.reason) for defect in defects for each in defect.artifacts
    }
    return stored, {(defect.name, key) for defect in defects for key in defect.rejections}


@given(st.lists(STEPS, max_size=10))
def test_nothing_is_lost_and_only_a_mistake_takes_back_a_rejection(steps):
    with tempfile.TemporaryDirectory() as folder:
        corpus, source = Corpus(Path(folder, "corpus"), Path(folder)), Path(folder, "page.txt")
        for command, name, data, reason, number in steps:
            stored, rejections = facts(corpus)
            source.write_bytes(data)
            with suppress(CorpusError):
                apply(corpus, source, command, name, reason, number)
            corpus = corpus.reopened()
            assert stored <= facts(corpus)[0]
            assert rejections <= facts(corpus)[1] or command == "mistake"
