from tests.counterparts.shop import picture


def prepare(folder):
    for name in ("build", "tests", "designs"):
        (folder / name).mkdir()
    (folder / "pytest.ini").write_text("[pytest]\n", encoding="utf-8")
    picture().save(folder / "tests/page.png")
    picture().save(folder / "designs/mended.png")
    picture(header="red").save(folder / "designs/red-header.png")
    picture(clipped=True).save(folder / "build/page.png")
    (folder / "build.py").write_text(
        "import shutil, sys\nshutil.copyfile(f'designs/{sys.argv[1]}.png', 'build/page.png')\n",
        encoding="utf-8",
    )
