"""When the next task is a better gate, write it.

Each kind of artifact proposes checks through a hook. `separation` runs them on the corpus and keeps those
that tell rejected from accepted, `relevance` drops those that are about something other than the complaint,
and `module` writes the best out as a test, with its `caveats`. With none left, `refusal` says why.
It all happens in a child pytest (`plugin`), because that is where a project's own hooks are loaded.
"""
