import pytest
from PIL import Image

CHECKERS = """
def spelt(path, word="teh"): assert word not in path.read_text()
def blind(path): pass
"""


@pytest.fixture
def run(project):
    project.drop("typo", "rejected", first="teh end")
    project.write("page.txt", "the end")

    def run(*body, arguments=(), mark=""):
        lines = "".join(f"    {line}\n" for line in body)
        project.tests(f"{CHECKERS}\n{mark}\ndef test_it(gate, tmp_path):\n{lines}")
        return project.pytest(*arguments)

    return run


@pytest.mark.parametrize(
    ("call", "verdict"),
    [
        ('gate("typo", spelt, "page.txt")', ("proven", "passed")),
        ('gate("typo", spelt, b"fine")', ("proven", "passed")),
        ('gate("typo", spelt, b"teh start")', ("proven", "failed")),
        ('gate("typo", spelt, "gone.txt")', ("proven", "failed")),
        ('gate("typo", spelt, b"teh", "end")', ("proven", "passed")),
        ('gate("typo", spelt, b"fine", word="nothing")', ("blind", "not-run")),
        ('gate("typo", lambda path: "teh" not in path.read_text(), b"fine")', ("proven", "passed")),
        ('gate("typo", lambda path: "teh" not in path.read_text(), b"teh")', ("proven", "failed")),
        ('gate("typo", lambda path: path.read_text().find("the"), b"the")', ("broken", "not-run")),
        ('gate("typo", lambda path: [], b"fine")', ("broken", "not-run")),
        ('gate("typo", lambda path: 1 / 0, b"fine")', ("broken", "not-run")),
        ('gate("typo", lambda path: pytest.skip(), b"fine")', ("broken", "not-run")),
        ('gate("typo", lambda path: path.name == "page.txt", "page.txt")', ("broken", "not-run")),
        ('gate("typo", spelt, 42)', ("broken", "not-run")),
        ('gate("tpyo", spelt, b"fine")', ("empty", "not-run")),
        ('gate.using(match="other")("typo", spelt, b"fine")', ("broken", "not-run")),
        ('gate.using(only="x*")("typo", spelt, b"fine")', ("empty", "not-run")),
        ('gate.using(load=str)("typo", spelt, b"fine")', ("broken", "not-run")),
        (
            'gate.using(raises=KeyError)("typo", lambda p: {"ok": None}[p.read_text()], b"ok")',
            ("proven", "passed"),
        ),
    ],
)
@pytest.mark.parametrize("swallowed", [False, True])
def test_a_call_decides_the_test_even_if_what_it_raises_is_caught(run, call, verdict, swallowed):
    done = run(f"try: {call}", "except BaseException: pass") if swallowed else run(call)
    assert done.verdicts == [verdict]
    assert done.outcomes == ({"passed": 1} if verdict[1] == "passed" else {"failed": 1})


def test_numpys_booleans_are_answers(project, run):
    import numpy  # noqa: F401 - it cannot be imported twice, so the scratch run must find it loaded

    call = 'gate("typo", lambda path: __import__("numpy").bool_("teh" not in path.read_text()), b"fine")'
    assert run(call).verdicts == [("proven", "passed")]


def test_a_gate_that_is_never_called_fails(run):
    done = run("pass")
    assert (done.outcomes, done.report["ok"]) == ({"failed": 1}, False)
    assert "never calls it" in done.text


@pytest.mark.parametrize("ending", ["pytest.skip()", "pytest.xfail()"])
def test_nothing_that_follows_excuses_a_failed_proof(run, ending):
    assert run('try: gate("typo", blind, b"fine")', f"finally: {ending}").outcomes == {"failed": 1}


def test_xfail_excuses_the_candidate_only(run):
    assert run('gate("typo", spelt, b"teh")', mark="@pytest.mark.xfail").outcomes == {"xfailed": 1}
    assert run('gate("typo", blind, b"teh")', mark="@pytest.mark.xfail").outcomes == {"failed": 1}


def test_a_candidate_with_rejected_bytes_fails(run):
    done = run("seen = []", 'gate("typo", lambda path: bool(seen.append(1) or seen[2:]), b"teh end")')
    assert done.verdicts == [("proven", "failed")]


def test_each_call_is_a_gate_and_the_marker_selects_the_test(run):
    done = run('gate("typo", spelt, b"a")', 'gate("typo", spelt, b"b")', arguments=["-m", "red_first"])
    assert done.verdicts == [("proven", "passed")] * 2


def test_only_may_name_a_parameter(project):
    project.drop("typo", "rejected", **{"home-1": "teh"})
    project.tests(f"""{CHECKERS}
@pytest.mark.parametrize("page", ["home", "about"])
def test_it(gate, page): gate.using(only="{{page}}-*")("typo", spelt, b"fine")
""")
    assert project.pytest("-k", "about").outcomes == {"passed": 1, "deselected": 1}
    assert project.pytest().verdicts == [("proven", "passed")]


@pytest.mark.parametrize(
    "candidate",
    ["Image.new('RGB', (9, 9), 'white')", "__import__('matplotlib.figure').figure.Figure((1, 1))"],
)
def test_an_image_or_a_figure_is_judged_as_a_file_that_reject_can_then_record(project, candidate):
    (project.corpus / "dark/rejected").mkdir(parents=True)
    Image.new("RGB", (9, 9)).save(project.corpus / "dark/rejected/night.png")
    project.tests(f"""
        from PIL import Image
        def is_light(path):
            with Image.open(path) as image: return image.convert("L").getpixel((0, 0)) > 128
        def test_chart(gate): gate("dark", is_light, {candidate})
    """)
    assert project.pytest(apart=True).verdicts == [("proven", "passed")]
    assert project.redfirst("accept", "dark").exit_code == 0
    assert [path.name[:6] for path in project.corpus.glob("dark/accepted/*.png")] == ["chart-"]


def test_a_suites_own_gate_and_artifact_fixtures_stay_its_own(project):
    project.tests("""
        @pytest.fixture
        def gate(): return "B12"
        @pytest.fixture
        def artifact(): return "vase"
        def test_it(gate, artifact): assert (gate, artifact) == ("B12", "vase")
    """)
    run = project.pytest()
    assert (run.outcomes, run.gates) == ({"passed": 1}, [])


@pytest.mark.parametrize("name", ["gate", "artifact"])
def test_our_fixtures_refuse_to_work_outside_a_gate(project, name):
    project.tests(f"def test_it(request): request.getfixturevalue('{name}')")
    run = project.pytest()
    assert run.outcomes == {"failed": 1}
    assert "outside a gate" in run.text


def test_an_empty_gate_on_an_object_offers_a_command_that_needs_no_path(project):
    project.tests('def test_it(gate): gate("typo", lambda artifact: None, b"teh")')
    assert "redfirst reject typo --reason" in project.pytest().text
    assert project.redfirst("reject", "typo", "--reason", "A typo").exit_code == 0
