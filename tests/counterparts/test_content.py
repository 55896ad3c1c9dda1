"""Content counts and not bytes, and the gate must judge the product."""

import hashlib
import io

import pytest
from fontTools.ttLib import TTFont
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from pytest_redfirst import content

from ..breaker.fonts import font
from ..images.drawing import encoded, pdf
from .shop import picture, png

BROKEN, FAILED, PROVEN = ("broken", "not-run"), ("proven", "failed"), ("proven", "passed")


def versioned(data, revision, flavor=None):
    face, file = TTFont(io.BytesIO(data)), io.BytesIO()
    face["head"].fontRevision, face.flavor = revision, flavor
    face["name"].setName(f"Version {revision}", 5, 3, 1, 0x409)
    face["glyf"]["A"].expand(face["glyf"])
    face.save(file)
    return file.getvalue()


def stamped(image, stamp):
    info = PngInfo()
    info.add_text("Version", stamp)
    return png(image, pnginfo=info)


SAME = {
    "png": lambda: (png(picture()), png(picture().convert("RGBA"), compress_level=1)),
    "png and bmp": lambda: (png(picture()), encoded(picture(), "BMP")),
    "font": lambda: (font(), versioned(font(), 9, "woff2")),
    "pdf": lambda: (pdf("Total"), pdf("Total", title="Second try")),
    "text": lambda: (b"one\ntwo\n", b"\xef\xbb\xbfone  \r\ntwo\r\n\r\n"),
}
OTHER = {
    "png": lambda: (png(picture()), png(picture(clipped=True))),
    "outlines": lambda: (font(), font("б", raised=1)),
    "kerning": lambda: (font(), font(kerned=False)),
    "pdf": lambda: (pdf("Total"), pdf("Total", at=(37, 72))),
    "text": lambda: (b"one\ntwo\n", b"one\n two\n"),
    "binary": lambda: (b"\0\xff", b"\0\xff "),
    "damaged": lambda: (png(picture())[:200], png(picture())[:201]),
}


@pytest.mark.parametrize(
    ("pair", "is_same"),
    [pytest.param(pair, table is SAME, id=name) for table in (SAME, OTHER) for name, pair in table.items()],
)
def test_what_is_the_same_content(tmp_path, pair, is_same):
    files = [tmp_path / "one", tmp_path / "two"]
    for file, data in zip(files, pair(), strict=True):
        file.write_bytes(data)
    assert content.same(*files) == (content.digest(files[0]) == content.digest(files[1])) == is_same


@pytest.mark.parametrize("name", SAME)
def test_a_file_saved_anew_has_its_content_and_other_bytes_and_size(name):
    for data, like in (pair := SAME[name](), pair[::-1]):
        anew = content.Content(data).saved_anew(like)
        assert anew
        assert all(content.Content(each) == content.Content(data) and len(each) != len(data) for each in anew)


@given(st.text().filter(lambda text: "\0" not in text), st.text())
def test_any_text_saved_anew_has_the_same_content(text, like):
    original = content.Content(text.encode())
    assert all(content.Content(each) == original for each in original.saved_anew(like.encode()))


@pytest.mark.parametrize("candidate", ["'build/page.png'", "Image.open('build/page.png')"])
def test_the_rejected_picture_saved_again_is_that_picture(shop, candidate):
    shop.regression()
    again = png(picture(clipped=True), compress_level=1)
    for name in ("build/page.png", "tests/page.png"):
        shop.project.write(name, again)
    shop.project.tests(f"""
        from PIL import Image
        from pytest_redfirst import images
        def test_it(gate): gate("clipped", images.assert_similar, {candidate}, "tests/page.png")
    """)
    assert shop.verdict() == FAILED
    assert "as the rejected" in shop.run.text
    assert "rejected" in shop.do("accept", "build/page.png").output
    assert shop.stored("accepted") == []


FILES = {
    "ttf": lambda: (versioned(font(), 1), versioned(font("б", raised=1), 2)),
    "png": lambda: (stamped(picture(clipped=True), "1"), stamped(picture(clipped=True, shift=1), "2")),
    "pdf": lambda: (pdf("Teh", title="One"), pdf("Teh", at=(37, 72), title="Second")),
    "txt": lambda: (b"teh end\n", b"teh end.\n"),
}
CHECKS = {
    "another hash": "hashlib.sha256(data).hexdigest() != {bad_hash!r}",
    "this hash": "hashlib.sha256(data).hexdigest() == {good_hash!r}",
    "another size": "len(data) != {bad_size}",
    "this size": "len(data) == {good_size}",
    "a size limit": "(len(data) > {bad_size}) if {good_size} > {bad_size} else (len(data) < {bad_size})",
}
METADATA = {
    "ttf": "TTFont(artifact)['head'].fontRevision > 1",
    "png": "Image.open(artifact).text['Version'] == '2'",
    "pdf": "PdfDocument(data).get_metadata_value('Title') == 'Second'",
}


@pytest.mark.parametrize(
    ("kind", "check"),
    [
        *((k, c) for k in FILES for name, c in CHECKS.items() if (k, name) != ("txt", "this hash")),
        *METADATA.items(),
    ],
)
def test_a_gate_that_knows_the_file_and_not_the_fault_is_broken_unless_that_is_the_defect(
    project, kind, check
):
    bad, good = FILES[kind]()
    good += b"\0" * (len(good) == len(bad))
    facts = {"bad_size": len(bad), "good_size": len(good)}
    facts |= {"bad_hash": hashlib.sha256(bad).hexdigest(), "good_hash": hashlib.sha256(good).hexdigest()}
    project.write(f"tests/redfirst/d/rejected/bad.{kind}", bad)
    project.write(f"today.{kind}", good)
    project.tests(f"""
        import hashlib
        from fontTools.ttLib import TTFont
        from PIL import Image
        from pypdfium2 import PdfDocument
        @red_first("d", candidate="today.{kind}")
        def test_it(artifact):
            data = artifact.read_bytes()
            assert {check.format(**facts)}
    """)
    run = project.pytest()
    assert (run.verdicts, "about: bytes" in run.text) == ([BROKEN], True)
    project.write("tests/redfirst/d/defect.yaml", "about: bytes")
    assert project.pytest().verdicts == [PROVEN]


@pytest.mark.parametrize(
    "check",
    ["'TODO' not in text.splitlines()", "len(text.splitlines()) == 3", "not text.endswith('TODO\\n')"],
)
def test_a_check_of_lines_is_not_misled_by_the_added_white_space(project, check):
    project.drop("d", "rejected", bad="Title\nTODO\n")
    project.write("today.txt", "Title\nBody\nEnd\n")
    project.tests(f"""
        @red_first("d", candidate="today.txt")
        def test_it(artifact):
            text = artifact.read_text()
            assert {check}
    """)
    assert project.pytest().verdicts == [PROVEN]


def test_a_candidate_that_is_its_own_reference_is_broken(shop):
    shop.regression()
    shop.build(clipped=True, header="red")
    shop.project.write(
        "tests/test_gate.py",
        (shop.project.root / "tests/test_gate.py").read_text().replace("tests/page", "build/page"),
    )
    (shop.project.root / "tests/page.png").unlink()
    assert shop.verdict() == BROKEN
    assert "its own reference" in shop.run.text


@pytest.mark.parametrize(
    "test",
    [
        "@red_first('d', candidate='tests/redfirst/d/accepted/*')\ndef test_it(artifact): check(artifact)",
        "def test_it(gate): gate('d', check, 'tests/redfirst/d/accepted/good.txt')",
    ],
)
def test_a_candidate_in_the_corpus_is_broken(project, test):
    project.drop("d", "rejected", bad="teh")
    project.drop("d", "accepted", good="the")
    project.tests(f"def check(path): assert 'teh' not in path.read_text()\n{test}")
    run = project.pytest()
    assert (run.verdicts, "lies in the corpus" in run.text) == ([BROKEN], True)


def test_a_font_without_the_letters_that_a_red_was_about_fails(project):
    project.write("tests/redfirst/d/rejected/bad.ttf", font("н", tall=0.85))
    project.write("brand.ttf", font(without="н"))
    project.tests("""
        from pytest_redfirst import glyphs
        @red_first("d", candidate="brand.ttf")
        def test_it(artifact): glyphs.assert_height(artifact, glyphs.CYRILLIC)
    """)
    run = project.pytest()
    assert (run.verdicts, "lacks н" in run.text) == ([FAILED], True)


@pytest.mark.parametrize("raises", ["Exception", "(KeyError, BaseException)"])
def test_raises_may_not_name_every_exception(project, raises):
    project.drop("d", "rejected", bad="teh")
    project.write("today.txt", "the")
    project.tests(f"""
        @red_first("d", candidate="today.txt", raises={raises})
        def test_it(artifact): {{"the": 1}}[artifact.read_text()]
    """)
    assert project.pytest().verdicts == [BROKEN]


def test_a_figure_is_recorded_and_judged_as_a_capture_with_its_geometry(shop):
    project = shop.project
    source = """
        from matplotlib.figure import Figure
        from pytest_redfirst import layout
        def test_it(gate):
            figure = Figure((3, 2))
            figure.text(0.1, 0.5, "Revenue", size=20)
            figure.text(0.1, {}, "Expenses", size=20)
            gate("overlap", layout.assert_no_overlap, figure)
    """
    project.tests(source.format(0.52))
    assert project.pytest().verdicts == [("empty", "not-run")]
    assert project.redfirst("reject", "overlap", "--reason", "The words collide").exit_code == 0
    project.tests(source.format(0.1))
    assert project.pytest().verdicts == [PROVEN]
    [capture] = project.corpus.glob("overlap/rejected/*.png")
    with Image.open(capture) as pixels:
        assert content.Content(png(pixels)) != content.of(capture)
