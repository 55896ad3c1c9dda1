import subprocess

from . import old_code


def prepare(folder):
    old_code.prepare(folder)
    subprocess.run(["git", "branch", "--move", "--force", "main"], cwd=folder, check=True)
