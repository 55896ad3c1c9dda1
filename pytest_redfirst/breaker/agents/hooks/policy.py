"""When to deny an edit, and when to send an agent back."""

from __future__ import annotations

import os

from . import messages, paths
from .conversation import Conversation
from .project import Project, project_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..protocol import Event
    from .survey import Tripped


def objection(event: Event, hook: str) -> str:
    """Why the agent may not do what it is about to; empty if it may."""
    if event.moment == "edit":
        return _to_edit(event)
    folders = [paths.absolute(folder) for folder in (*event.folders, ".")]
    projects = {project.root: project for folder in folders if (project := project_at(folder))}
    conversations = {project: Conversation(project, event.conversation) for project in projects.values()}
    if event.moment == "stop":
        unfinished = [each for pair in conversations.items() for each in _left_unfinished(*pair)]
        if unfinished:
            counted = [conversation.may_send_back(hook) for conversation in conversations.values()]
            return messages.sending_back(unfinished) if all(counted) else ""
    # Some agents hand our own message back to us as if the person had typed it.
    if messages.SENT_BACK not in event.prompt:
        for conversation in conversations.values():
            conversation.reset_count()
    return ""


def _to_edit(event: Event) -> str:
    folder = next(iter(event.folders), ".")
    home = project_at(paths.absolute(folder))
    edits = []
    for name in event.paths:
        for file in paths.spellings(name, folder):
            if project := home.nearest_to(file) if home else project_at(os.path.dirname(file)):
                path = paths.relative(file, project.root)
                edits.append((Conversation(project, event.conversation), path))
                if reason := _to_writing(project, path):
                    return reason
    for conversation, path in edits:
        conversation.note_edit(path)
    return ""


def _to_writing(project: Project, path: str) -> str:
    if project.is_evidence(path):
        return messages.evidence(path)
    ungated = [defect for defect, stage in project.unfinished() if stage == "needs-gate"]
    halting = project.sourcing(path, ungated)
    return messages.denial(path, halting) if halting else ""


def _left_unfinished(project: Project, conversation: Conversation) -> list[tuple[Tripped, str]]:
    """The unfinished defects that this conversation has had a hand in."""
    unfinished = project.unfinished()
    defects = [defect for defect, _ in unfinished]
    with_sources = [defect for defect in defects if defect["sources"]]
    own = conversation.newly_rejected(defects)
    for path in conversation.edits():
        own += project.sourcing(path, defects)
    for path in conversation.unclaimed_changes([glob for each in with_sources for glob in each["sources"]]):
        own += project.sourcing(path, with_sources)
    names = {defect["name"] for defect in own}
    return [(defect, stage) for defect, stage in unfinished if defect["name"] in names]
