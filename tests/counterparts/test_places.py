"""A red against a reference counts only at the place of the complaint."""

from .shop import LABEL, Shop, picture, png

PROVEN = ("proven", "passed")


def test_a_regression_against_an_existing_reference_is_proven_at_once(project):
    shop = Shop(project)
    said = shop.regression().output
    assert "differs from tests/page.png" in said
    assert (project.root / said.partition("Picture: ")[2].split()[0]).is_file()
    assert shop.verdict() == PROVEN


def test_pin_asks_which_place_is_the_complaint_and_stores_nothing(shop):
    shop.build(clipped=True)
    shop.reject()
    shop.gate()
    shop.both(clipped=True, header="red")
    assert shop.verdict() == ("broken", "not-run")
    asked = shop.do("pin")
    assert (asked.exit_code, shop.stored("references")) == (1, [])
    assert "Which" in asked.output
    assert "0,0,320,40" in asked.output
    assert "redfirst pin" not in asked.output
    refused = shop.do("pin", "--where", LABEL)
    assert (refused.exit_code, shop.stored("references")) == (1, [])
    shop.both(header="red")
    assert shop.do("pin", "--where", LABEL).exit_code == 0
    assert shop.verdict() == PROVEN


def test_a_difference_of_size_is_no_place_unless_the_user_says_so(shop):
    shop.project.write("crop.png", png(picture(clipped=True).crop((20, 90, 260, 190))))
    shop.reject("crop.png", "--where", "20,20,170,40")
    shop.gate()
    shop.both(clipped=True)
    assert shop.do("pin").exit_code == 1
    assert shop.do("accept", "build/page.png").exit_code == 0
    assert shop.verdict() == ("broken", "not-run")
    assert "--picture" in shop.run.text
    assert shop.do("pin", "--where", "all", "--replace").exit_code == 0
    assert shop.verdict() == PROVEN


def test_a_gate_that_stops_seeing_a_place_is_blind_after_any_redesign(shop):
    shop.build(clipped=True)
    shop.reject()
    shop.gate()
    shop.both(header="green")
    shop.do("accept", "build/page.png")
    assert shop.verdict() == PROVEN
    shop.both(header="red")
    [old] = shop.stored("accepted")
    shop.do("retire", old, "--reason", "Redesign")
    shop.do("accept", "build/page.png")
    assert shop.verdict() == PROVEN
    shop.gate(f", ignore=({LABEL})")
    assert shop.verdict() == ("blind", "not-run")
    assert "no finding touches" in shop.run.text


def test_a_file_dropped_in_by_hand_vouches_only_until_another_is_retired(shop):
    shop.gate()
    shop.both()
    shop.project.write("tests/redfirst/clipped/rejected/bad.png", png(picture(clipped=True)))
    shop.project.write("tests/redfirst/clipped/accepted/first.png", png(picture()))
    assert shop.verdict() == PROVEN
    shop.both(header="red")
    shop.do("retire", "first.png", "--reason", "Redesign")
    shop.do("accept", "build/page.png")
    assert shop.verdict() == ("broken", "not-run")


def test_gates_that_each_watch_a_region_keep_their_own_places(shop):
    shop.reference()
    shop.project.tests(f"""
        from pytest_redfirst import images
        pytestmark = red_first("clipped", candidate="build/page.png")
        def test_label(artifact): images.assert_similar(artifact, "tests/page.png", region=({LABEL}))
        def test_all(artifact): images.assert_similar(artifact, "tests/page.png")
    """)
    shop.build(clipped=True, header="red")
    shop.reject()
    shop.build()
    assert shop.project.pytest().verdicts == [PROVEN, PROVEN]


def test_a_wrong_pin_is_replaced_on_record(shop):
    shop.gate()
    shop.reference(clipped=True, header="red")
    shop.build(clipped=True)
    assert "Is the complaint at none of them?" in shop.reject().output
    shop.both()
    assert "already" in shop.do("pin").output
    assert "--replace" in shop.do("pin", "--where", LABEL).output
    assert shop.verdict() == ("broken", "not-run")
    assert shop.do("pin", "--replace").exit_code == 0
    assert shop.verdict() == PROVEN
    assert len(shop.stored("references")) == 2
    assert "unpinned:" in next(shop.project.corpus.glob("clipped/rejected/*.yaml")).read_text()


def test_a_file_that_was_accepted_by_mistake_is_no_counterpart(shop):
    shop.build(clipped=True)
    shop.reject()
    shop.gate()
    shop.both(clipped=True, header="red")
    shop.do("accept", "build/page.png")
    shop.do("retire", *shop.stored("accepted"), "--mistake", "--reason", "It is clipped too")
    assert shop.verdict() == ("broken", "not-run")
    shop.both()
    shop.do("accept", "build/page.png")
    assert shop.verdict() == PROVEN


def test_replaces_is_refused_while_a_gate_passes_the_artifact(shop):
    shop.regression()
    shop.project.write("escaped.png", png(picture(), compress_level=1))
    shop.reject("escaped.png")
    shop.project.write("caught.png", png(picture(header="red")))
    escaped = next(name for name in shop.stored("rejected") if name.startswith("escaped"))
    refused = shop.do("reject", "caught.png", "--replaces", escaped, "--reason", "Stale")
    assert (refused.exit_code, len(shop.stored("rejected"))) == (1, 2)
    assert "passes" in refused.output


def test_hidden_examples_are_compared_with_a_reference_that_is_a_counterpart(shop):
    shop.regression()
    shop.project.write("hidden/clipped/rejected/other.png", png(picture(clipped=True, cut=120)))
    assert shop.project.pytest("--redfirst-hidden=hidden").verdicts == [PROVEN]
    shop.both(header="red")
    run = shop.project.pytest("--redfirst-hidden=hidden")
    assert (run.verdicts, "no reference of their own" in run.text) == ([("broken", "not-run")], True)
