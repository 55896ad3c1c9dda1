"""Gates on recorded code: today's tests, in a child, on a copy of the project with the artifact over it.

`runner` chooses what to run, `children` runs it, and `child` is their plugin. `moves` finds a file that has
moved. What a result is worth is for `verdicts.old_code`.
"""
