"""Gates on recorded code: today's tests, in a child, on a copy of the project with the artifact over it.

`runner` plans the children and `child` is their plugin. What a result is worth is for `verdicts.old_code`.
"""
