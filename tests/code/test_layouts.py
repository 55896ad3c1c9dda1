"""However the project is laid out or installed, the old code is what the tests get.

The environments are real ones that borrow this one's packages. What an installer would put into them is
written here, so that nothing is downloaded or built.
"""

import json
import os
import shutil
import site
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

import pytest_redfirst

from .shop import BUGGY, FIXED, PATCH, commit, flat, gate, record, reject, run, write_gates

PROVEN, BLIND = ("proven", "passed"), ("blind", "not-run")
PRINT_TOTAL = "from shop.price import total; print(total(200, 10))"
STARTS_A_COMMAND = f"assert subprocess.check_output([sys.executable, '-Pc', {PRINT_TOTAL!r}])[:3] == b'180'"
# As setuptools does for an editable install of a flat layout.
FINDER = """
import importlib.util, os, sys
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name == "shop":
            return importlib.util.spec_from_file_location(name, os.path.join({!r}, "__init__.py"))
sys.meta_path.append(Finder)
"""


class Environment:
    def __init__(self, project):
        self.project, folder = project, project.root / ".venv"
        venv.create(folder, symlinks=os.name != "nt")
        paths = sysconfig.get_paths("venv", {"base": str(folder), "platbase": str(folder)})
        self.python, self.packages = Path(paths["scripts"], "python"), Path(paths["purelib"])
        borrowed = (f"import site; site.addsitedir({each!r})\n" for each in site.getsitepackages())
        self.install("borrowed.pth", "".join(borrowed))

    def install(self, name, text):
        self.project.write(self.packages / name, text)

    def verdicts(self, *arguments):
        report = self.project.root / "report.json"
        options = ["--disable-plugin-autoload", "-p", "redfirst", f"--redfirst-json={report}", *arguments]
        subprocess.run([self.python, "-P", "-m", "pytest", *options], cwd=self.project.root)
        return [(each["proof"], each["candidate"]) for each in json.loads(report.read_bytes())["gates"]]


def write_three_gates(project):
    gates = gate(), gate("test_weak", "assert total(100, 10) == 90"), gate("test_command", STARTS_A_COMMAND)
    write_gates(project, *gates, imports="import subprocess, sys\nfrom shop.price import total")


@pytest.mark.parametrize("install", ["path", "finder", "wheel", "namespace-path", "namespace-wheel"])
def test_an_installed_project_is_replaced_in_the_tests_and_in_the_commands_they_start(project, install):
    environment, package = Environment(project), project.root / "src" / "shop"
    record(project, path="src/shop/price.py")
    if "namespace" not in install:
        project.write("src/shop/__init__.py", "from ._version import version\n")
        project.write(".gitignore", "_version.py\n")
        project.write(
            (environment.packages if install == "wheel" else package.parent) / "shop/_version.py",
            "version = 1",
        )
    if install.endswith("wheel"):
        shutil.copytree(package, environment.packages / "shop", dirs_exist_ok=True)
    elif install == "finder":
        environment.install("finder.py", FINDER.format(str(package)))
        environment.install("shop.pth", "import finder\n")
    else:
        environment.install("shop.pth", f"{package.parent}\n")
    write_three_gates(project)
    assert environment.verdicts() == [PROVEN, BLIND, PROVEN]


@pytest.mark.parametrize("place", ["", "build/__editable__.shop"], ids=["wheel", "strict-editable"])
def test_modules_that_came_and_went_do_so_in_an_installed_twin_too(project, place):
    environment = Environment(project)
    installed = project.root / place if place else environment.packages
    environment.install("shop.pth", f"{installed}\n")
    project.write("src/shop/__init__.py", "from old_rates import total\n")
    project.write("src/old_rates.py", BUGGY)
    commit(project, "src")
    (project.root / "src/old_rates.py").unlink()
    for name, source in {"shop/__init__.py": "from new_rates import total\n", "new_rates.py": FIXED}.items():
        project.write(f"src/{name}", source)
        project.write(installed / name, source)
    reject(project, "--revision", "HEAD")
    absent = "try:\n    import new_rates\nexcept ImportError:\n    pytest.fail('absent')"
    write_gates(project, gate(), gate("test_absent", absent), imports="from shop import total")
    assert environment.verdicts() == [PROVEN, PROVEN]


def test_this_very_plugin_can_be_the_project_while_installed_as_a_wheel(project):
    environment, source = Environment(project), Path(pytest_redfirst.__file__).parent
    for folder in (project.root, environment.packages):
        shutil.copytree(source, folder / source.name)
    project.write("pytest.ini", "[pytest]\ntestpaths = tests\n")
    shell = project.root / source.name / "shell.py"
    today = shell.read_bytes()
    shell.write_bytes(today + b"\n_quoted = str\n")
    reject(project, "--code", shell, "--deliberate")
    shell.write_bytes(today)
    quotes = gate(body="assert command('a b') == '\"a b\"'"), gate("test_weak", "assert command('a') == 'a'")
    write_gates(project, *quotes, imports="from pytest_redfirst.shell import command")
    assert environment.verdicts() == [PROVEN, BLIND]


def test_code_imported_before_the_redirection_is_a_leak(project):
    environment = Environment(project)
    flat(project)
    environment.install("shop.pth", f"{project.root}\nimport shop.price\n")
    assert environment.verdicts() == [("broken", "not-run")]


def test_a_command_started_without_the_redirection_is_a_leak_and_not_blindness(project):
    environment = Environment(project)
    flat(project)
    environment.install("shop.pth", f"{project.root}\n")
    isolated = STARTS_A_COMMAND.replace("-Pc", "-Ic")
    write_gates(project, gate(body=isolated), imports="import subprocess, sys")
    assert environment.verdicts() == [("broken", "not-run")]


def test_a_command_that_cannot_import_the_old_code_is_not_red(project):
    flat(project)
    project.write("shop/price.py", "def other(): ...\n")
    reject(project, "--code", "shop/price.py", "--deliberate")
    project.write("shop/price.py", FIXED)
    body = f"assert subprocess.run([sys.executable, '-c', {PRINT_TOTAL!r}], stdout=-1).stdout[:3] == b'180'"
    meant = gate("test_meant", body, '"discount", raises=ImportError')
    write_gates(project, gate(body=body), meant, imports="import subprocess, sys")
    result = run(project)
    assert (
        result.verdicts == [("broken", "not-run"), PROVEN] and "a failed import of shop.price" in result.text
    )


def test_a_project_in_a_subfolder_keeps_its_neighbours_and_its_repository(project):
    top = project.root
    (top / "pytest.ini").unlink()
    project.write("rates/percent.txt", "10")
    project.root = top / "services" / "the shöp"
    project.write("pytest.ini", "[pytest]\npythonpath = .\n")
    project.write("shop/price.py", BUGGY)
    percent = "int((Path(__file__).parents[3] / 'rates/percent.txt').read_bytes())"
    tracked = "assert b'price.py' in subprocess.check_output(['git', 'ls-files'])"
    body = f"{tracked}\nsubprocess.check_call(['git', 'add', '-A'])\nassert total(200, {percent}) == 180"
    write_gates(
        project,
        gate(body=body),
        imports="import subprocess\nfrom pathlib import Path\nfrom shop.price import total",
    )
    project.git("init", "-q", top)
    project.git("add", top)
    project.git("commit", "-qm", "work")
    project.write("shop/price.py", FIXED)
    reject(project, "--revision", "HEAD")
    project.write("flat.patch", PATCH.replace("/shop/", "/services/the shöp/shop/"))
    reject(project, "--patch", "flat.patch")
    result = run(project, "services/the shöp")
    assert result.verdicts == [PROVEN] and len(result.gates[0]["artifacts"]) == 2
