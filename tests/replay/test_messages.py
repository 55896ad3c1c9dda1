from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_redfirst.measurement import Readings, Span
from pytest_redfirst.replay import wording

from .rules import DAY, START, forgetful, run, write_nothing


def failure(*rule, **arguments):
    with pytest.raises(AssertionError) as failed:
        run(*rule, **arguments)
    return str(failed.value)


def difference(decision, expect):
    return failure(lambda log, now: decision, write_nothing, expect=expect)


def test_a_failure_gives_the_first_moment_the_difference_and_a_timeline():
    assert failure(forgetful, horizon=8 * DAY).splitlines() == [
        "The decision first differs on 2026-09-30, step 4 of 8.",
        "  expected: {'a', 'b'}",
        "  decided:  {}",
        "  missing:  'a', 'b'",
        "  extra:    nothing",
        "  timeline:",
        "    ok     2026-09-27 to 2026-09-29  {'a', 'b'}",
        "    WRONG  2026-09-30 to 2026-10-02  {}",
        "    ok     2026-10-03 to 2026-10-04  {'a', 'b'}",
        "  wrong decisions 3 (at most 0)",
    ]


def test_the_timeline_says_when_a_wrong_stretch_had_another_expectation():
    message = failure(lambda log, now: 0, write_nothing, expect=lambda now: now.month)
    assert (
        "WRONG  2026-09-27 to 2026-09-30  0\n    WRONG  2026-10-01 to 2026-10-11  0, expected 10\n" in message
    )


def test_the_report_gets_the_timeline_and_the_count_whether_or_not_the_rule_holds():
    with Readings() as good:
        run()
    with Readings() as bad:
        failure(forgetful, horizon=8 * DAY)
    assert good.timeline == [Span("2026-09-27", "2026-10-11", 15, "{'a', 'b'}", "{'a', 'b'}", True)]
    assert bad.timeline[1] == Span("2026-09-30", "2026-10-02", 3, "{'a', 'b'}", "{}", False)
    assert [readings.measurements[0].value for readings in (good, bad)] == [0, 3]


@pytest.mark.parametrize(
    ("decision", "expect", "missing", "extra"),
    [
        ({"d", "c", "b"}, frozenset("ba"), "'a'", "'c', 'd'"),
        ({10, 9, 100}, {1}, "1", "9, 10, 100"),
        ({1, "x", None}, {1}, "nothing", "'x', None"),
        ([[1], [1], [2]], [[1], [3]], "[3]", "[1], [2]"),
        ({"a": 1, "b": {2}}, {"a": 1, "b": {4, 3}}, "('b', {3, 4})", "('b', {2})"),
    ],
)
def test_collections_are_told_apart_item_by_item_in_a_stable_order(decision, expect, missing, extra):
    assert f"missing:  {missing}\n  extra:    {extra}\n" in difference(decision, expect)


def test_plain_values_have_nothing_missing_or_extra():
    message = difference("off", "on")
    assert "expected: 'on'\n  decided:  'off'\n  timeline:" in message


def test_the_same_items_in_another_order_or_container_are_called_that():
    assert "another order" in difference([2, 1], [1, 2])
    assert "a list never equals a set" in difference([1], {1})


def test_a_datetime_is_shown_in_iso_format_with_its_offset():
    start = datetime(2026, 9, 27, 8, tzinfo=UTC)
    message = failure(lambda log, now: now.hour, write_nothing, start=start, step=DAY / 48, expect=8)
    assert "first differs on 2026-09-27T09:00:00+00:00" in message


def test_one_object_returned_every_time_is_shown_as_it_was_at_each_step():
    skipped = set()

    def decide(log, now):
        skipped.clear()
        skipped.update(forgetful(log, now))
        return skipped

    assert failure(decide) == failure(forgetful)


def test_a_long_restless_replay_of_large_decisions_gives_a_short_message():
    start = datetime(2026, 1, 1)

    def expect(now):
        return {*range(100), str(now)}

    def decide(log, now):
        return expect(now) if now.day < 3 else set(range(50, 400))

    with Readings() as readings:
        message = failure(decide, write_nothing, start=start, step=timedelta(minutes=15), expect=expect)
    assert "WRONG  2026-01-03T00:00:00" in message
    assert len(message) < 2500
    assert len(readings.timeline) < 110
    assert sum(span.steps for span in readings.timeline) == 15 * 96


@given(st.lists(st.integers(0, 2), min_size=3, max_size=300))
def test_the_timeline_covers_every_step_once_and_marks_the_first_wrong_one(decisions):
    with Readings() as readings:
        failure(
            lambda log, now: [*decisions, 0][(now - START).days],
            write_nothing,
            expect=1,
            window=DAY,
            horizon=(len(decisions) + 1) * DAY,
        )
    first_wrong = next(n for n, decision in enumerate([*decisions, 0]) if decision != 1)
    assert sum(span.steps for span in readings.timeline) == len(decisions) + 1
    assert next(span.start for span in readings.timeline if not span.holds) == str(START + first_wrong * DAY)


def test_a_stretch_that_joins_right_and_wrong_days_is_not_called_wrong():
    days = [Span(str(day), str(day), 1, "a", "ab"[day % 2], day % 2 == 0) for day in range(20)]
    *_, last = wording.timeline(wording.folded(days, 4))
    assert last.split() == ["mixed", "4", "to", "19", "wrong", "in", "8", "of", "16", "steps"]
