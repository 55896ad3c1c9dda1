"""A page with a header and a label that may be clipped, and a project that gates it."""

import io
from functools import cache

from PIL import Image, ImageDraw

from ..images.drawing import font

LABEL = "40,110,170,40"
GATE = """
from pytest_redfirst import images
@red_first("clipped", candidate="build/page.png")
def test_page(artifact): images.assert_similar(artifact, "tests/page.png"{})
"""


@cache
def picture(*, clipped=False, header="navy", shift=0, paper="white", cut=140):
    image = Image.new("RGB", (320, 200), paper)
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, 319, 39), header)
    draw.text((44 + shift, 116), "Total 127.50", "black", font(22))
    if clipped:
        draw.rectangle((cut + shift, 110, 220 + shift, 150), paper)
    return image


def png(image, **options):
    file = io.BytesIO()
    image.save(file, "PNG", **options)
    return file.getvalue()


class Shop:
    def __init__(self, project):
        self.project = project

    def build(self, **design):
        self.project.write("build/page.png", png(picture(**design)))

    def reference(self, **design):
        self.project.write("tests/page.png", png(picture(**design)))

    def both(self, **design):
        self.build(**design)
        self.reference(**design)

    def gate(self, options=""):
        self.project.tests(GATE.format(options))

    def do(self, verb, *arguments):
        return self.project.redfirst(verb, "clipped", *arguments)

    def reject(self, *arguments):
        done = self.do("reject", *(arguments or ["build/page.png"]), "--reason", "The label is clipped")
        assert done.exit_code == 0, done.output
        return done

    def approve(self):
        return self.project.redfirst("approve", "tests/page.png", "--reason", "The new design")

    def verdict(self):
        self.run = self.project.pytest("--redfirst-strict")
        [verdict] = self.run.verdicts
        assert (self.run.code == 0) == (verdict == ("proven", "passed"))
        return verdict

    def regression(self):
        """A gate and its reference exist, and a regression is rejected and mended."""
        self.gate()
        self.reference()
        self.build(clipped=True)
        done = self.reject()
        self.build()
        return done

    def stored(self, folder):
        return sorted(path.name for path in (self.project.corpus / "clipped" / folder).glob("*.png"))
