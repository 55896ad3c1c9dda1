"""`--redfirst-changed`: do the tests of this change fail without it?

Reading the change, with nothing run:
files       which files differ from the base, which were moved, and what part each plays
syntax      Python compared by what it says, and not by how it is written
source      whether the code changed, and the base's source under today's file names
functions   the changed functions, and each one undone
tests       which tests and parameter cases are new or changed
change      `Change`, which holds all of that

Running it:
selection   narrows the user's own run to the changed tests, and notes how they fare today
child       the plugin that runs them in a copy of the project;  runs: starts those children
items       names tests alike in both;  gates: lets a marked test run there with no proof
comparison  the order of the runs;  wording: the sentences of the result. The rules are in `verdicts.changed`
"""
