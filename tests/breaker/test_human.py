from .loop import DEFECT


def test_the_page_shows_every_sample_and_no_label(loop, person):
    loop.fixed().settings("description: <script>alert(1)</script>")
    loop.project.drop(DEFECT, "rejected", third="bad </pre><img src=x>")
    assert person().exit_code == 0
    assert person.page.count("<section>") == 5
    assert "piped in" in loop.defect().decisions[0].judge
    for absent in ("rejected", "accepted", "candidate", "first", "out.txt", "<script>", "<img src=x"):
        assert absent not in person.page


def test_a_person_too_is_void_on_passing_a_rejected_control(loop):
    done = loop.fixed().run("validate", "--human", input="maybe\n\np\nPASS\npass\nP\n")
    assert (done.exit_code, loop.results()) == (1, ["void"])
    assert done.output.count("Answer PASS or FAIL.") == 2
    assert "on record as rejected: first.txt" in done.output


def test_answers_that_end_early_record_nothing(loop):
    for typed in ("", "FAIL\n"):
        done = loop.fixed().run("validate", "--human", input=typed)
        assert (done.exit_code, "nothing was recorded" in done.output, loop.results()) == (1, True, [])


def test_several_defects_are_judged_on_one_page_that_shows_each_sample_once(loop, person):
    loop.fixed().project.drop("too-long", "rejected", long="good but endless", both="bad one")
    loop.project.write("tests/redfirst/too-long/defect.yaml", "taste: true")

    def judge(shown):
        marks = {"1": "bad" in shown, "2": "endless" in shown or "bad one" in shown}
        return ", ".join(number for number, has in marks.items() if has) or "p"

    done = person(judge, "too-long", "--candidate", "build/out.txt")
    assert (done.exit_code, person.page.count("<section>")) == (0, 5)
    assert f"{DEFECT} is done" in done.output and "too-long is done" in done.output


def test_what_a_person_fails_is_recorded_as_shown_though_it_is_rebuilt_meanwhile(loop, person):
    def judge(shown):
        loop.build("rebuilt")
        return "PASS" if "old" in shown else "FAIL"

    loop.fixed()
    person(judge)
    [recorded] = [each for each in loop.defect().live("rejected") if each.record]
    assert (recorded.name[:4], recorded.path.read_text()) == ("out-", "good new")


def test_defects_that_share_no_candidate_are_not_judged_together(loop, person):
    other = loop.fixed().project.write("other.txt", "endless")
    loop.project.redfirst("reject", "too-long", other, "--reason", "long")
    other.write_text("brief")
    assert "share no candidate" in person(str, "too-long").output
    assert loop.run("validate", "too-long", "--reviewer", "judge").exit_code == 2


def test_with_no_gate_the_candidate_must_be_named_and_be_neither_rejected_nor_in_the_corpus(loop, person):
    loop.project.drop(DEFECT, "rejected", first="bad one")
    loop.project.drop(DEFECT, "accepted", old="good old")
    assert "--candidate" in person().output
    for path, cause in [
        (loop.build("bad one"), "the same as the rejected first.txt"),
        (loop.project.corpus / DEFECT / "accepted/old.txt", "is in the corpus"),
    ]:
        assert cause in loop.run("validate", "--human", "--candidate", path).output
    assert loop.results() == []
