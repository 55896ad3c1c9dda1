"""A user pastes whatever we print and answers truthfully, through rebuilds, redesigns and fixes.

Whenever a strict run is green, putting the recorded defect back into the candidate must fail it.
"""

import os
import re
import shlex
import shutil

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from pytest_redfirst.corpus.place import Place

from .shop import picture, png

DESIGNS = st.fixed_dictionaries(
    {"header": st.sampled_from(["navy", "red", "green"]), "shift": st.sampled_from([0, 0, 60])}
)
OPTIONS = [
    "",
    "",
    ", tolerance=8",
    ", tolerance=40",
    ", ignore=(0, 100, 320, 60)",
    ", region=(0, 0, 320, 60)",
]
COMMAND = re.compile(r"^(?:E +)? +(redfirst (?:pin|approve|accept|retire|waive) .*)$", re.MULTILINE)
PLACE = re.compile(r"^  (\d+,\d+,\d+,\d+) ", re.MULTILINE)


class User(RuleBasedStateMachine):
    def __init__(self, shop, greens):
        super().__init__()
        self.shop, self.greens = shop, greens
        for folder in ("tests", "build", ".redfirst"):
            shutil.rmtree(shop.project.root / folder, ignore_errors=True)
        self.faults = {}
        """For each rejected artifact, the place where its label is cut off."""

    @initialize(design=DESIGNS, has_reference=st.booleans(), how=st.sampled_from(["plain", "where", "crop"]))
    def first_complaint(self, design, has_reference, how):
        self.shop.gate()
        self.shop.reference(clipped=not has_reference, **design)
        self.design = design
        self.complain(how)

    def build(self, clipped):
        self.clipped = clipped
        self.shop.build(clipped=clipped, **self.design)

    @property
    def fault(self):
        return Place(box=(140 + self.design["shift"], 116, 40, 28))

    @rule(how=st.sampled_from(["plain", "where", "crop"]))
    def complain(self, how):
        self.build(clipped=True)
        self.shop.project.write(
            "build/crop.png", png(picture(clipped=True, **self.design).crop((9, 90, 300, 190)))
        )
        path = "build/crop.png" if how == "crop" else "build/page.png"
        done = self.shop.do(
            "reject", path, "--reason", "Clipped", *["--where", self.fault] * (how == "where")
        )
        if recorded := re.search(r"Recorded \S+/(\S+)", done.output):
            self.faults[recorded[1]] = self.fault
            self.answer(done.output)

    def answer(self, output):
        """We list where each artifact differs from its new counterpart, and ask about the complaint."""
        for part in output.split("Pinned ")[1:] if "Is the complaint at none of them?" in output else ():
            name = re.search(r"counterpart of (\S+)\.\n", part)[1]
            if not self.named_in(part, self.faults[name]):
                self.shop.do("pin", "--artifact", name, "--where", self.faults[name])

    def named_in(self, output, fault):
        return next((each for each in PLACE.findall(output) if Place.parse(each).touches(fault)), None)

    @rule(clipped=st.sampled_from([False, False, True]))
    def rebuild(self, clipped):
        self.build(clipped)
        self.run_and_follow_the_advice()

    @rule(design=DESIGNS, clipped=st.sampled_from([False, False, True]), overwrites=st.booleans())
    def redesign(self, design, clipped, overwrites):
        self.design = design
        self.build(clipped)
        if overwrites:
            self.shop.reference(clipped=clipped, **design)
        self.run_and_follow_the_advice()

    @rule()
    def mend_and_accept(self):
        self.build(clipped=False)
        self.shop.reference(**self.design)
        self.answer(self.shop.do("accept", "build/page.png").output)
        self.run_and_follow_the_advice()

    @rule(options=st.sampled_from(OPTIONS))
    def change_the_gate(self, options):
        self.shop.gate(options)
        self.run_and_follow_the_advice()

    def run_and_follow_the_advice(self):
        for _ in range(3):
            run = self.shop.project.pytest("--redfirst-strict")
            if run.code == 0:
                return self.put_the_defect_back()
            advice = "\n".join(gate["advice"] for gate in run.gates)
            if "--replace." in advice:
                self.shop.do("pin", "--replace")
            elif not COMMAND.search(advice):
                return None
            for command in COMMAND.findall(advice):
                self.paste(shlex.split(command.replace("PATH", "build/page.png"))[1:])
        return None

    def paste(self, words):
        output = self.shop.project.redfirst(*words).output
        self.answer(output)
        if "Which of these places" in output:
            for name, fault in self.faults.items():
                asked = self.shop.do("pin", "--artifact", name).output
                if "Which of these places" in asked and (place := self.named_in(asked, fault)):
                    self.shop.do("pin", "--artifact", name, "--where", place)

    def put_the_defect_back(self):
        self.greens.append(self.design)
        self.shop.build(clipped=True, **self.design)
        assert self.shop.project.pytest("--redfirst-strict").code == 1
        self.shop.build(clipped=self.clipped, **self.design)


def test_no_advice_leads_to_a_green_that_the_defect_would_pass(shop):
    greens = []
    examples = int(os.environ.get("REDFIRST_EXAMPLES", "6"))
    run_state_machine_as_test(
        lambda: User(shop, greens), settings=settings(max_examples=examples, stateful_step_count=6)
    )
    assert greens
