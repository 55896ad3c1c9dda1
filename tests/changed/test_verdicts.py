"""The rules alone."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_redfirst.verdicts.changed import Attempt, Facts, first_outcome, verdict
from pytest_redfirst.verdicts.failures import Failure
from pytest_redfirst.verdicts.old_code import Note

PASSED = Attempt("passed")
RED = Attempt("failed", Failure("", "assert 190 == 180"))
NO_IMPORT = Note("import", "shop.fast", "ImportError: no")


def crash(kind, message, file="tests/test_price.py", phase="call"):
    return Attempt("failed", Failure(kind, f"{kind}: {message}", file), phase)


@pytest.mark.parametrize(
    ("base", "control", "outcome"),
    [
        (RED, PASSED, "red"),
        (crash("KeyError", "'x'", "shop/price.py"), PASSED, "red"),
        (crash("ValueError", "bad", phase="setup"), PASSED, "red"),
        (crash("ImportError", "cannot import name 'tax' from 'shop'"), PASSED, "missing-name"),
        (crash("ModuleNotFoundError", "No module named 'six'", "shop/price.py"), PASSED, "missing-name"),
        (crash("SyntaxError", "invalid syntax", "shop/price.py", "collection"), PASSED, "missing-name"),
        (crash("FileNotFoundError", "No such file: 'data/new.json'"), PASSED, "missing-name"),
        (crash("FileNotFoundError", "No such file: 'out.json'"), PASSED, "red"),
        (crash("FixtureLookupError", "('basket', <SubRequest>)", phase="setup"), PASSED, "missing-name"),
        (Attempt("failed", Failure("", "unrecognized arguments"), "collection"), PASSED, "missing-name"),
        (crash("ValueError", "bad", "", "collection"), PASSED, "red"),
        (Attempt("absent"), PASSED, "missing-name"),
        (RED._replace(notes=(NO_IMPORT,)), PASSED, "missing-name"),
        (RED._replace(notes=(NO_IMPORT,)), PASSED._replace(notes=(NO_IMPORT,)), "red"),
        (RED, RED, "error"),
        (RED, Attempt("skipped"), "error"),
        (RED._replace(notes=(Note("leak", "shop/price.py"),)), PASSED, "error"),
        (PASSED._replace(notes=(Note("isolated", "python -I"),)), PASSED, "error"),
        (Attempt("not-run"), PASSED, "error"),
        (Attempt("skipped"), PASSED, "skipped"),
        (PASSED, PASSED, "green"),
    ],
)
def test_a_red_must_come_from_the_old_source(base, control, outcome):
    assert (
        first_outcome(
            base, control, {"shop/price.py": b"old", "data/new.json": None}, {"shop/price.py": b"new"}
        )[0]
        == outcome
    )


@given(
    st.sets(st.sampled_from(["red", "missing-name", "green", "flaky", "failed", "skipped", "error"])),
    st.builds(Facts, st.booleans(), st.booleans(), st.booleans()),
)
def test_only_a_red_proves_and_only_tested_code_is_blind(outcomes, facts):
    said = verdict(outcomes, facts)
    assert (said == "proven") == ("red" in outcomes)
    assert (said == "blind") == (facts == (True, False, True) and not outcomes & {"red", "missing-name"})
