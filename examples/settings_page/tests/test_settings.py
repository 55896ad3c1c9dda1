from pytest_redfirst import layout


def test_labels_fit(gate, page):
    gate("label-clipped", layout.assert_not_clipped, page)
