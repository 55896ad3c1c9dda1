"""Gates on recorded code: today's tests, in a child, on a copy of the project with the artifact over it.

runner      what the engine calls: plans the children;  weighing: what their results are worth
crew        runs children in parallel, and ends those that hang
launch      one child's command line and environment
child       the plugin inside a child
layout      what a copy consists of;  workspace: one copy, used again and again
imports     where the project is installed;  pinning: makes every process import the copy
janitor     cleans up, even after a kill
"""
