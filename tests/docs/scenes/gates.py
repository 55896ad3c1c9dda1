FILES = {
    "pytest.ini": "[pytest]\n",
    "build/home.txt": "the end",
    "build/about.txt": "about us",
    "tests/redfirst/typo/rejected/home.txt": "teh end",
    "tests/redfirst/too-long/rejected/essay.txt": "word " * 12,
}


def prepare(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
