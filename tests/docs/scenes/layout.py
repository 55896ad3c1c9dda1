from tests.layout.pdfs import box, pdf, text


def prepare(folder):
    for name, width in (("old", 60), ("build", 100)):
        (folder / name).mkdir()
        button = box(20, 44, width, 24) + text(26, 60, "Save and close")
        (folder / name / "deck.pdf").write_bytes(pdf(text(20, 150, "Plan for next year", 24), button))
