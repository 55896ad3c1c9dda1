"""Small PDFs, without a library. Places are in points from the top left of a page of 400 by 300."""

import io
import math

import pypdfium2 as pdfium

WIDTH, HEIGHT = 400, 300
CHEQUERS = bytes(255 * ((x // 8 + y // 8) % 2) for y in range(64) for x in range(64))
GRADIENT = bytes(4 * x for _ in range(64) for x in range(64))


def text(x, y, words, size=12, grey=0, font="Sans", style=""):
    return f"q BT /{font} {size} Tf {grey} g {style} {x} {HEIGHT - y} Td ({words}) Tj ET Q\n"


def turned(x, y, words, size=12):
    """Rises to the right at 45 degrees."""
    return f"BT /Sans {size} Tf .7071 .7071 -.7071 .7071 {x} {HEIGHT - y} Tm ({words}) Tj ET\n"


def box(x, y, width, height, colour="0.8 0.9 1"):
    return f"q {colour} rg {x} {HEIGHT - y - height} {width} {height} re f Q\n"


def pill(x, y, width, height):
    """A box with round ends, which is a circle if it is as tall as it is wide."""
    left, right, low, high, bulge = (
        x + height / 2,
        x + width - height / 2,
        HEIGHT - y - height,
        HEIGHT - y,
        height / 2,
    )
    ends = [(right, 1), (left, -1)]
    turns = [math.pi * step / 16 for step in range(17)]
    points = [
        (middle + side * bulge * math.sin(turn), (low + high) / 2 - side * bulge * math.cos(turn))
        for middle, side in ends
        for turn in turns
    ]
    return (
        "q .8 .9 1 rg "
        + " ".join(f"{x:.2f} {y:.2f} {'l' if n else 'm'}" for n, (x, y) in enumerate(points))
        + " f Q\n"
    )


def line(*points, colour="0 0 0"):
    steps = [f"{x} {HEIGHT - y} {'l' if index else 'm'}" for index, (x, y) in enumerate(points)]
    return f"q {colour} RG {' '.join(steps)} S Q\n"


def clipped(x, y, width, height, content):
    return f"q {x} {HEIGHT - y - height} {width} {height} re W n\n{content}Q\n"


def image(x, y, width, height, name="Chequers"):
    return f"q {width} 0 0 {height} {x} {HEIGHT - y - height} cm /{name} Do Q\n"


def pdf(*pages, page_keys="", form="", size=(WIDTH, HEIGHT)):
    """`form` is the content of the form that `/Form Do` draws."""

    def stream(keys, data):
        return b"<<%b /Length %d>>\nstream\n%b\nendstream" % (keys.encode(), len(data), data)

    picture = "/Subtype /Image /Width 64 /Height 64 /ColorSpace /DeviceGray /BitsPerComponent 8"
    kids = " ".join(f"{7 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        b"<</Type /Catalog /Pages 2 0 R>>",
        f"<</Type /Pages /Kids [{kids}] /Count {len(pages)}>>".encode(),
        b"<</Font <</Sans <</Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding>>"
        b" /Dingbats <</Type /Font /Subtype /Type1 /BaseFont /ZapfDingbats>>>>"
        b" /XObject <</Chequers 4 0 R /Gradient 5 0 R /Form 6 0 R>> /ExtGState <</Faint <</ca 0.15>>>>>>",
        stream(picture, CHEQUERS),
        stream(picture, GRADIENT),
        stream(f"/Subtype /Form /BBox [0 0 {WIDTH} {HEIGHT}] /Resources 3 0 R", form.encode("cp1252")),
    ]
    for content in pages:
        keys = f"/Parent 2 0 R /MediaBox [0 0 {size[0]} {size[1]}] /Resources 3 0 R {page_keys}"
        objects.append(f"<</Type /Page {keys} /Contents {len(objects) + 2} 0 R>>".encode())
        objects.append(stream("", content.encode("cp1252")))
    data, offsets = bytearray(b"%PDF-1.7\n"), []
    for number, body in enumerate(objects, 1):
        offsets.append(b"%010d 00000 n \n" % len(data))
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    count = len(objects) + 1
    table = b"xref\n0 %d\n0000000000 65535 f \n%b" % (count, b"".join(offsets))
    return bytes(
        data + table + b"trailer <</Root 1 0 R /Size %d>>\nstartxref\n%d\n%%%%EOF\n" % (count, len(data))
    )


def with_missing_glyphs(words):
    """As most producers write them: the font's `.notdef` glyph, which in DejaVu Sans is a frame."""
    import ctypes

    from matplotlib import font_manager
    from pypdfium2 import raw

    with open(font_manager.findfont("DejaVu Sans"), "rb") as file:  # noqa: PTH123
        data = file.read()
    buffer = io.BytesIO()
    with pdfium.PdfDocument.new() as document:
        page = document.new_page(WIDTH, HEIGHT)
        content = (ctypes.c_uint8 * len(data)).from_buffer_copy(data)
        font = raw.FPDFText_LoadFont(document, content, len(data), raw.FPDF_FONT_TRUETYPE, True)
        item = raw.FPDFPageObj_CreateTextObj(document, font, 14)
        encoded = ctypes.create_string_buffer(f"{words}\0".encode("utf-16-le"))
        raw.FPDFText_SetText(item, ctypes.cast(encoded, raw.FPDF_WIDESTRING))
        raw.FPDFPageObj_Transform(item, 1, 0, 0, 1, 40, 150)
        raw.FPDFPage_InsertObject(page, item)
        page.gen_content()
        document.save(buffer)
        raw.FPDFFont_Close(font)
    return buffer.getvalue()
