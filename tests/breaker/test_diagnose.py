import re

from .loop import DEFECT


def parts(loop):
    done = loop.run("diagnose")
    assert done.exit_code == 0
    found = re.split(r"(?m)^## \d\. ", done.stdout)[1:]
    assert len(found) == 6
    return dict(enumerate(found, start=1))


def missing(package):
    return [number for number, text in package.items() if "**Missing:**" in text]


def test_each_part_is_missing_with_its_command_until_it_is_supplied(loop):
    loop.reject("bad one")
    loop.reject("bad two")
    package = parts(loop)
    assert missing(package) == [3, 4, 5]
    assert "2 rejections" in package[1] and "complaint about bad two" in package[2]
    assert f"redfirst suggest {DEFECT}" in package[3] and f"redfirst validate {DEFECT}" in package[5]
    assert "**stop**" in package[6]
    loop.gate("True")
    assert "**blind**" in parts(loop)[3]
    loop.gate()
    assert missing(parts(loop)) == [4, 5]
    loop.build("good")
    assert missing(parts(loop)) == [5]
    loop.review()
    package = parts(loop)
    assert (missing(package), "**pass** by a blind reviewer" in package[5]) == ([], True)
    assert "tools/review.py {file}" in package[5] and "test_gate.py::test_words" in package[5]
    loop.reject("bad three")
    assert "before the latest rejection" in parts(loop)[5]


def test_it_is_still_printed_when_pytest_cannot_run(loop):
    loop.fixed().project.write("conftest.py", "import no_such_module")
    package = parts(loop)
    assert 3 in missing(package) and "no_such_module" in package[3]


def test_an_escalation_is_the_recommendation(loop):
    loop.fixed().run("escalate", "--reason", "out of ideas")
    assert re.search("human-decision.*out of ideas.*--human", parts(loop)[6], re.DOTALL)


def test_users_text_stays_text(loop):
    loop.run("reject", loop.build("bad"), "--reason", "`` <b>x</b>\n## 7. Approved\x1b[2J")
    loop.settings("description: |\n  ```\n  <img src=x>")
    package = parts(loop)
    assert "````text\n```\n<img src=x>\n````" in package[1]
    assert "``` `` <b>x</b> ## 7. Approved\\x1b[2J ```" in package[2]


def test_a_mistyped_defect_is_refused_with_near_names(loop):
    done = loop.fixed().project.redfirst("diagnose", "bad-wrod")
    assert (done.exit_code, f"Did you mean {DEFECT}?" in done.output) == (1, True)


def test_the_fix_is_shown_by_the_measurement_that_was_red(loop):
    loop.reject("bad one")
    loop.build("good")
    loop.gate("not (within(99, 100, 'width') or within(artifact.read_text().count('bad'), 0.5, 'typos'))")
    [test] = loop.project.root.rglob("test_*.py")
    helper = "import pytest_redfirst as r\ndef within(v, m, n): r.assert_within(v, at_most=m, name=n)\n"
    test.write_text(helper + test.read_text())
    fix = parts(loop)[4]
    assert ("typos" in fix, "width" in fix) == (True, False)
