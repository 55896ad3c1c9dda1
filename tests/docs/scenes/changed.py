import subprocess


def prepare(folder):
    (folder / "shop").mkdir()
    (folder / "shop" / "price.py").write_bytes(b"def total(price, percent):\n    return price - percent\n")
    (folder / "pytest.ini").write_bytes(b"[pytest]\npythonpath = .\n")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (
        ["init", "-q", "--initial-branch=main"],
        ["add", "."],
        ["commit", "-qm", "Add discounts"],
    ):
        subprocess.run([*git, *arguments], cwd=folder, check=True)
