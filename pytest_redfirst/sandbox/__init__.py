"""Child pytests, in copies of the project or in the project itself.

A user describes each `Child`: a plugin class, a request for it, and the files to change. `Sandbox.run` or
`run_in_project` gives back a `Run` with the messages that the plugin sent through its `Channel`.

channel     what passes between the two processes;  child: the hook that builds the plugin in the child
pool        starts the children, in parallel, and ends those that hang;  limits: how many, and how long
copies      `Sandbox`, and the command line and environment of a child in a copy
contents    what a copy consists of;  workspace: one copy, used again and again
installs    where the project is installed;  redirect: makes every process import the copy instead
scratch     the temporary folder, which is removed even after a kill
"""

from .channel import Channel, Received, gist
from .copies import Copy, Invocation, Sandbox
from .pool import Child, Run, run_in_project
from .scratch import SandboxError, Scratch

__all__ = [
    "Channel", "Child", "Copy", "Invocation", "Received", "Run", "Sandbox", "SandboxError", "Scratch", "gist",
    "run_in_project",
]  # fmt: skip
