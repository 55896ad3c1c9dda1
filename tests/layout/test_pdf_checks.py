"""Each fault in a PDF fails its own check, and the sound thing that looks most like it passes them all."""

import pytest

from pytest_redfirst import layout

from ..checks import failure
from .pdfs import box, clipped, image, line, pdf, pill, text, turned, with_missing_glyphs

BODY = text(20, 250, "The quarter in figures")
RED = "1 0 0"


def cards(lower=0, later=0):
    places = [(20 + 90 * n + later * (n == 2), 60 + lower * (n == 2)) for n in range(4)]
    return "".join(box(x, y, 76, 60) + text(x + 8, y + 20, f"Card {n}") for n, (x, y) in enumerate(places))


def bullets(indent):
    return "".join(text(40 + indent * (n == 1), 60 + 18 * n, f"• Point {n}") for n in range(4))


def labels(indent):
    return "".join(
        text(40 + indent * (n == 2), 60 + 22 * n, word)
        for n, word in enumerate(["Name", "Road", "Postcode", "Phone"])
    )


def amounts(third):
    return "".join(
        text(x, 60 + 18 * n, amount)
        for n, (x, amount) in enumerate(
            [(100, "1,200.00"), (116.7, "35.00"), (third, "40.00"), (110, "275.00")]
        )
    )


def table(first):
    rules = [line((x, 50), (x, 90)) for x in (20, 120, 300)] + [line((20, y), (300, y)) for y in (50, 70, 90)]
    return "".join(rules) + text(25, 64, first) + text(25, 84, "Tyres")


def paragraph(lines):
    return "".join(text(26, 66 + 16 * n, f"Line number {n}") for n in range(lines))


def chart(peak):
    data = line((20, 200), (250, peak), (380, 200), colour=RED)
    grid = line((20, 62), (380, 62), colour=".8 .8 .8")
    return (
        grid
        + data
        + box(200, 50, 90, 24, ".97 .97 .97")
        + line((206, 62), (226, 62), colour=RED)
        + text(232, 66, "Rainfall")
    )


FAULTY = {
    "text on text": (
        "no_overlap",
        text(20, 60, "Northgate Growers") + text(80, 62, "Account"),
        '"Account" overlaps "Northgate Growers"',
    ),
    "an overprinted total": ("no_overlap", text(20, 60, "1,560.00") + text(20, 60, "1,648.80"), "overlaps"),
    "turned labels": (
        "no_overlap",
        turned(40, 120, "Periodicals") + turned(44, 120, "Reference"),
        "overlaps",
    ),
    "under a box": (
        "no_overlap",
        text(20, 60, "Delivery address") + box(70, 40, 90, 30),
        "lies under a shape",
    ),
    "under a picture": (
        "no_overlap",
        text(20, 60, "Delivery address") + image(70, 40, 64, 64),
        "lies under a picture",
    ),
    "a legend on data": ("no_overlap", chart(peak=55), 'the legend with "Rainfall" covers data'),
    "off the page": (
        "not_clipped",
        text(350, 60, "Subscriptions"),
        "is cut off by 22 pt on the right of the page",
    ),
    "by a clip": ("not_clipped", clipped(20, 40, 40, 30, text(20, 60, "Subscriptions")), "right of its box"),
    "between two lines": (
        "not_clipped",
        clipped(20, 50, 200, 36, paragraph(4)),
        'the text after "Line number 1"',
    ),
    "out of a box": (
        "not_clipped",
        box(20, 44, 60, 24) + text(26, 60, "Save and close"),
        "out of the right of its box",
    ),
    "out of a pill": (
        "not_clipped",
        pill(20, 40, 70, 32) + text(32, 60, "Partly refunded"),
        "out of the right",
    ),
    "a round step": (
        "aligned",
        "".join(pill(20 + 6 * (n == 1), 20 + 50 * n, 36, 36) + text(35, 42 + 50 * n, n) for n in range(4)),
        "6 pt too far right",
    ),
    "below a box": ("not_clipped", box(20, 50, 120, 36) + paragraph(3), "out of the bottom of its box"),
    "out of a cell": ("not_clipped", table("Delivery by electric van"), "out of the right of its cell"),
    "tiny": ("legible", text(20, 60, "Terms apply", 4), '"Terms apply" is only 4 pt (at least 5)'),
    "a black square": (
        "legible",
        text(20, 60, "Sp") + text(35, 60, "n", font="Dingbats"),
        "no font has a character",
    ),
    "a low card": (
        "aligned",
        cards(lower=5),
        '"Card 2" is 5 pt too low for the top edge that 3 others share',
    ),
    "a moved card": ("aligned", cards(later=6), '"Card 2" is 20 pt, and the others are 14 pt'),
    "a bullet": ("aligned", bullets(5), '"• Point 1" is 5 pt too far right'),
    "a label": ("aligned", labels(6), '"Postcode" is 6 pt too far right'),
    "an amount": ("aligned", amounts(100), '"40.00" is 17 pt too far left'),
    "too wide": ("not_stretched", image(20, 40, 96, 64), "a picture is 50% too wide"),
    "too tall": ("not_stretched", image(20, 40, 64, 80), "a picture is 25% too tall"),
}

SOUND = {
    "a shadow": text(21, 61, "Annual report", 24, 0.7) + text(20, 60, "Annual report", 24),
    "a watermark": "q /Faint gs " + text(10, 260, "DRAFT", 60) + "Q",
    "turned labels whose boxes meet": turned(40, 120, "Periodicals") + turned(62, 120, "Reference"),
    "tight lines": text(20, 60, "Quarterly", 30) + text(20, 87, "results", 30),
    "a highlight": text(20, 60, "Delivery address") + "q /Faint gs " + box(70, 40, 90, 30, RED) + "Q",
    "a white patch": text(20, 60, "Old") + box(15, 45, 60, 20, "1 1 1") + text(20, 60, "New"),
    "plotted letters": text(50, 60, "a") + text(52, 61, "b"),
    "a legend on the grid": chart(peak=120),
    "text kept off the page": text(2000, 60, "Next step"),
    "recognised text of a scan": text(20, 250, "Something else", 3, style="3 Tr"),
    "white on white": text(20, 60, "Keywords", 2, grey=1),
    "a box that cannot be seen": box(20, 44, 60, 24, "1 1 1") + text(26, 60, "Save and close"),
    "a full box": box(20, 50, 120, 56) + paragraph(3),
    "a table": table("Delivery"),
    "a gradient in bands": "".join(box(20, 40, 120, 40 - n, f"0.3 {0.5 + n / 60} 1") for n in range(30))
    + text(26, 64, "Step"),
    "shaded rows": box(20, 50, 300, 36)
    + "".join(text(x, 66 + 16 * n, f"Row {n}") for n in range(3) for x in (26, 200)),
    "a header painted twice": "".join(
        box(20, 40, 300, 30) + text(26, 60, f"Part {n}", 10 + n) for n in (1, 6)
    ),
    "a line in two clips": clipped(0, 40, 400, 16, text(20, 60, "Seeds, 2 kg"))
    + clipped(0, 56, 400, 16, text(20, 60, "Seeds 2 kg")),
    "an exponent": text(20, 60, "10", 7) + text(28, 57, "3", 4.5),
    "a square bullet": text(20, 60, "n", font="Dingbats") + text(40, 60, "Point"),
    "cards": cards(),
    "a card set apart": cards(lower=28),
    "a nested bullet": bullets(14),
    "amounts": amounts(116.7),
    "bars": "".join(box(20 + 50 * n, 200 - tall, 40, tall) for n, tall in enumerate([90, 90, 96, 90])),
    "a square picture": image(20, 40, 90, 90),
    "a gradient": image(20, 40, 150, 60, "Gradient"),
}


@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_fails_its_own_check(name):
    check, content, words = FAULTY[name]
    document = pdf(BODY + content)
    [finding] = failure(getattr(layout, f"assert_{check}"), document).findings
    assert words in finding.message
    assert finding in failure(layout.assert_sound, document).findings


@pytest.mark.parametrize("name", SOUND)
def test_what_is_meant_passes(name):
    layout.assert_sound(pdf(BODY + SOUND[name]))


def test_a_form_scales_its_text():
    document = pdf("q .3 0 0 .3 50 100 cm /Form Do Q", form=BODY)
    assert "only 3.6 pt" in str(failure(layout.assert_legible, document))
    layout.assert_legible(document, at_least=3.5)


def test_a_glyph_that_the_font_lacks():
    assert "no font has" in str(failure(layout.assert_legible, with_missing_glyphs("Price ราคา")))
    layout.assert_sound(with_missing_glyphs("Spółdzielnia □ ם"))


def sheet(number, content=""):
    return text(20, 25, "Field report") + image(340, 200, 40, 40) + text(200, 285, f"Page {number}") + content


@pytest.mark.parametrize(
    "content", [text(20, 42, "and that was all."), image(20, 60, 64, 64), line((20, 60), (90, 150))]
)
def test_a_page_with_one_thing_on_it_is_not_blank(content):
    layout.assert_no_blank_pages(pdf(sheet(1, BODY), sheet(2, content)))


def test_a_header_a_footer_and_the_logo_of_a_template_are_no_content():
    document = pdf(sheet(1, BODY), sheet(2), sheet(3, BODY), "")
    [finding] = failure(layout.assert_no_blank_pages, document).findings
    assert finding.message.endswith("only a header or footer (and 1 more like it, on pages 2, 4)")
    assert failure(layout.assert_no_blank_pages, document, page=2).findings[0].page == 2
