import pypdfium2
import pytest

from pytest_redfirst.images import assert_similar

from ..checks import failure
from .drawing import encoded, page, pdf, touches

ICON = (265, 113, 25, 25)


@pytest.mark.parametrize("store", [encoded, lambda image: image])
def test_only_the_region_is_compared_and_findings_keep_the_pages_coordinates(store):
    actual, reference = store(page(icon=0)), store(page())
    assert_similar(actual, reference, region=(0, 0, 260, 160))
    [finding] = failure(assert_similar, actual, reference, region=(250.5, 100.5, 60, 50)).findings
    assert finding.box == failure(assert_similar, actual, reference).findings[0].box


@pytest.mark.parametrize("ignore", [ICON, [ICON], [(0, 0, 5, 5), ICON], [(265, 113, 999, 999)]])
def test_what_is_ignored_does_not_count_and_the_rest_does(ignore):
    assert_similar(page(icon=0), page(), ignore=ignore, tolerance=0)
    [finding] = failure(assert_similar, page("172", icon=0), page(), ignore=ignore).findings
    assert touches(finding, 64, 63)


def test_ignoring_draws_on_neither_the_callers_picture_nor_a_cache_one():
    actual, reference = page(icon=0), encoded(page())
    assert_similar(actual, reference, ignore=ICON)
    failure(assert_similar, actual, reference)


def test_a_region_may_be_compared_on_a_page_of_another_length_if_it_is_still_there():
    short = page().crop((0, 0, 320, 100))
    assert_similar(short, page(), region=(0, 0, 320, 90))
    assert "resized" in str(failure(assert_similar, short, page(), region=ICON))


def test_pdfs_that_look_alike_pass_whatever_their_bytes():
    assert_similar(pdf("One", "Two", title="draft"), pdf("One", "Two"), tolerance=0)


def test_a_finding_in_a_pdf_has_its_page_and_a_box_in_points_that_works_as_a_selection():
    actual, reference = pdf("One", "Total 182", "Three"), pdf("One", "Total 162", "Three")
    [finding] = failure(assert_similar, actual, reference).findings
    assert finding.page == 2
    assert touches(finding, 72, 68)
    assert_similar(actual, reference, ignore=finding.box)
    assert_similar(actual, reference, page=[1, 3])
    failure(assert_similar, actual, reference, region=finding.box, page=2)


def test_a_move_in_a_pdf_is_given_in_points():
    assert "moved 3 pt down" in str(failure(assert_similar, pdf("One", at=(36, 75)), pdf("One")))


@pytest.mark.parametrize(("texts", "number", "what"), [("a", 2, "missing"), ("abc", 3, "added")])
def test_a_changed_page_count_is_a_finding(texts, number, what):
    [finding] = failure(assert_similar, pdf(*texts), pdf(*"ab")).findings
    assert (finding.page, finding.box) == (number, (0, 0, 288, 144))
    assert f"{what}: the page count is {len(texts)}, and the reference's is 2" in finding.message


def test_a_selected_page_that_only_the_reference_has_is_missing():
    assert "missing" in str(failure(assert_similar, pdf("a"), pdf("a", "b"), page=2))


def test_a_pdfium_document_is_taken_and_left_open():
    document = pypdfium2.PdfDocument(pdf("One"))
    assert_similar(document, pdf("One"))
    assert len(document) == 1
    document.close()
