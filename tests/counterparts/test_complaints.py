"""A screenshot or a crop shows the complaint, and is not what a gate must face."""

import pytest

from ..breaker.fonts import font
from ..images.drawing import pdf
from .shop import picture, png

FONT_GATE = """
    from pytest_redfirst import glyphs
    @red_first("short", candidate="brand.ttf")
    def test_it(artifact): glyphs.assert_height(artifact, glyphs.CYRILLIC)
"""


def reject(project, *arguments):
    return project.redfirst("reject", "short", *arguments, "--reason", "Too short")


@pytest.mark.parametrize(("name", "data"), [("shot.png", png(picture())), ("proof.pdf", pdf("Proof"))])
def test_a_screenshot_of_a_font_is_kept_beside_the_build_that_the_gate_judges(shop, name, data):
    project = shop.project
    project.tests(FONT_GATE)
    project.write("brand.ttf", font(tall=0.9))
    project.write(name, data)
    done = reject(project, name)
    assert (done.exit_code, "picture of the complaint" in done.output) == (0, True)
    assert [path.read_bytes() for path in project.corpus.glob("short/pictures/*")] == [data]
    project.write("brand.ttf", font())
    assert project.pytest("--redfirst-strict").verdicts == [("proven", "passed")]


def test_where_the_build_is_not_known_it_is_asked_for(shop):
    project = shop.project
    project.write("brand.ttf", font(tall=0.9))
    reject(project, "brand.ttf")
    project.write("shot.png", png(picture()))
    asked = reject(project, "shot.png")
    assert (asked.exit_code, "Which build" in asked.output) == (1, True)
    project.write("brand.ttf", font(tall=0.92))
    assert reject(project, "brand.ttf", "--picture", "shot.png").exit_code == 0
    assert reject(project, "shot.png", "--as-artifact").exit_code == 0


def test_a_screenshot_recorded_before_there_was_a_gate_gives_way_to_the_build(shop):
    project = shop.project
    project.write("shot.png", png(picture()))
    reject(project, "shot.png")
    project.tests(FONT_GATE)
    project.write("brand.ttf", font(tall=0.9))
    run = project.pytest()
    [shot] = [each["name"] for each in run.gates[0]["artifacts"]]
    assert f"--replaces {shot}" in run.text
    reject(project, "brand.ttf", "--replaces", shot)
    assert project.pytest().verdicts == [("proven", "failed")]
    assert len(list(project.corpus.glob("short/pictures/*"))) == 1


def test_a_crop_is_found_in_the_build_and_its_place_moves_with_it(shop):
    shop.gate()
    shop.reference()
    shop.build(clipped=True)
    shop.project.write("crop.png", png(picture(clipped=True).crop((20, 90, 260, 190))))
    shop.reject("crop.png", "--where", "20,20,170,40")
    assert [len(shop.stored(each)) for each in ("rejected", "pictures")] == [1, 1]
    shop.build()
    assert shop.verdict() == ("proven", "passed")
    assert shop.run.report["defects"][0]["artifacts"][0]["where"] == "40,110,170,40"


def test_a_changed_picture_is_damage(shop):
    shop.regression()
    shop.project.write("note.png", png(picture(header="red")))
    shop.build(clipped=True)
    shop.reject("build/page.png", "--picture", "note.png")
    next(shop.project.corpus.glob("clipped/pictures/*")).write_bytes(b"other")
    assert shop.verdict() == ("broken", "not-run")
