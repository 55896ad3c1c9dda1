from hypothesis import given
from hypothesis import strategies as st

from pytest_redfirst.report.html.entries import Observation
from pytest_redfirst.report.html.plot import plots

from .reports import measured, result


def seen(role, *measurements):
    outcome = {"rejected": "red", "accepted": "green", "candidate": "passed"}[role]
    return Observation(role, "a", "test", outcome, result("a", measurements=list(measurements)))


def test_a_thin_margin_lies_close_to_the_limit_and_is_named():
    [plot] = plots(
        [seen("rejected", measured(2)), seen("accepted", measured(0.2)), seen("candidate", measured(0.97))]
    )
    rejected, accepted, candidate = plot.lanes
    assert (
        accepted.dots[0].at < plot.limit_at - 3 < candidate.dots[0].at < plot.limit_at < rejected.dots[0].at
    )
    assert [(lane.worst, lane.thin) for lane in plot.lanes] == [("2", False), ("0.2", False), ("0.97", True)]


def test_a_lane_names_the_value_that_leaves_least_room():
    runs = [
        seen(role, measured(value))
        for role, value in [("rejected", 5), ("rejected", 2), ("accepted", 0.1), ("accepted", 0.6)]
    ]
    assert [lane.worst for lane in plots(runs)[0].lanes] == ["2", "0.6"]


def test_a_gross_value_does_not_squeeze_the_rest():
    [plot] = plots([seen("rejected", measured(100)), seen("accepted", measured(0.3))])
    assert plot.limit_at - plot.lanes[1].dots[0].at > 8


def test_only_the_measures_that_decided_are_plotted():
    runs = [
        seen("rejected", measured(3, name="height"), measured(0.1, name="width")),
        seen("accepted", measured(0.2, name="height"), measured(0.5, name="width")),
    ]
    assert [plot.name for plot in plots(runs)] == ["height"]


def test_a_value_that_is_thin_on_another_measure_is_not_hidden():
    runs = [
        seen("rejected", measured(3, name="height"), measured(0.1, name="width")),
        seen("candidate", measured(0.2, name="height"), measured(0.99, name="width")),
    ]
    height, width = plots(runs)
    assert [lane.role for lane in height.lanes] == ["rejected", "candidate"]
    assert [(lane.role, lane.thin) for lane in width.lanes] == [("candidate", True)]


def test_many_measures_share_one_plot():
    [plot] = plots(
        [seen("rejected", measured(limit * limit, limit, name=f"size {limit}")) for limit in range(2, 9)]
    )
    assert len(plot.lanes[0].dots) == 7


def test_a_measure_whose_limit_differs_between_artifacts_has_one_plot():
    """A glyph checker fits its limits to each font."""
    runs = [
        seen("rejected", measured(15, 5, name="weight"), measured(0, 0, name="absent")),
        seen("candidate", measured(8, 10, name="weight"), measured(0, 0, name="absent")),
    ]
    [plot] = plots(runs)
    rejected, candidate = plot.lanes
    assert plot.name == "weight, against its own limit"
    assert candidate.dots[0].at < plot.limit_at < rejected.dots[0].at
    assert [lane.worst for lane in plot.lanes] == ["weight 15 (at most 5)", "weight 8 (at most 10)"]


numbers = st.floats(allow_nan=False)


@given(st.lists(numbers, min_size=1), numbers.filter(lambda limit: abs(limit) < 1e300), st.booleans())
def test_every_dot_lies_on_the_axis_and_on_its_side_of_the_limit(values, limit, at_most):
    bound = "at_most" if at_most else "at_least"
    [plot] = plots([seen("rejected", measured(value, limit, bound=bound)) for value in values])
    for dot in plot.lanes[0].dots:
        assert 0 <= dot.at <= 100
        assert dot.at <= plot.limit_at if dot.holds == at_most else dot.at >= plot.limit_at
