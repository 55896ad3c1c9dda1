import pytest

BUGGY = "def total(price, percent):\n    return price - percent\n"
FIXED = "def total(price, percent):\n    return price - price * percent / 100\n"
IMPORT = "import pytest\nfrom shop.price import total\n"
OLD_TEST = "def test_no_discount():\n    assert total(50, 0) == 50\n"
SHARP_TEST = "def test_discount():\n    assert total(200, 10) == 180\n"
BLIND_TEST = "def test_hundred():\n    assert total(100, 10) == 90\n"


class Shop:
    """A repository whose one function has a bug, on a branch off `main`."""

    def __init__(self, project):
        self.project, self.root, self.write, self.git = project, project.root, project.write, project.git
        self.git("init", "--quiet", "--initial-branch=main")
        self.write("pytest.ini", "[pytest]\npythonpath = .\n")
        self.write(".gitignore", "report.json\nstdout\nstderr\n*-0/\n")
        self.write("shop/__init__.py", "")
        self.write("shop/price.py", BUGGY)
        self.tests(OLD_TEST)

    def tests(self, *parts, name="test_price.py"):
        self.write(f"tests/{name}", "\n".join([IMPORT, *parts]))

    def commit(self, *message):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", *(f"--message={each}" for each in message))

    def branch(self):
        self.commit("The base")
        self.git("checkout", "--quiet", "-b", "work")

    def fix(self):
        self.write("shop/price.py", FIXED)

    def run(self, *arguments, **options):
        return self.project.pytest("--redfirst-changed=main", *arguments, **options)


@pytest.fixture
def shop(project):
    return Shop(project)
