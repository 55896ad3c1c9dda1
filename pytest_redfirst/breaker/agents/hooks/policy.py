"""When to deny an edit, and when to refuse a stop."""

from __future__ import annotations

from ..protocol import Event
from . import messages, paths
from .conversation import Conversation
from .project import Project, Unfinished, project_at


def objection(event: Event, hook: str) -> str:
    """Why the agent may not do what it is about to; empty if it may."""
    if event.kind == "edit":
        return _objection_to_edit(event)
    folders = [paths.absolute(folder) for folder in (*event.folders, ".") if folder]
    projects = dict.fromkeys(filter(None, map(project_at, folders)))
    conversations = {project: Conversation(project, event.conversation) for project in projects}
    if event.kind == "stop":
        unfinished: Unfinished = {}
        for project, conversation in conversations.items():
            unfinished |= _left_unfinished(project, conversation)
        if unfinished:
            counted = [conversation.may_refuse_stop(hook) for conversation in conversations.values()]
            return messages.refused_stop(unfinished) if all(counted) else ""
    # Some agents hand our own message back to us as if the person had typed it.
    if messages.NOT_FINISHED not in event.prompt:
        for conversation in conversations.values():
            conversation.reset_count()
    return ""


def _objection_to_edit(event: Event) -> str:
    folder = next(filter(None, event.folders), ".")
    edits = []
    for name in event.paths:
        for file in paths.spellings(name, folder):
            # A file outside every project may still be among the sources of the one that the agent is in.
            if project := project_at(file.parent) or project_at(paths.absolute(folder)):
                path = paths.relative(file, project.root)
                edits.append((Conversation(project, event.conversation), path))
                if reason := _objection_to_writing(project, path):
                    return reason
    for conversation, path in edits:
        conversation.note_edit(path)
    return ""


def _objection_to_writing(project: Project, path: str) -> str:
    if project.is_evidence(path):
        return messages.evidence(path)
    ungated = [defect for defect, stage in project.unfinished.items() if stage == "needs-gate"]
    concerned = project.with_source(path, ungated)
    return messages.denied_edit(path, concerned) if concerned else ""


def _left_unfinished(project: Project, conversation: Conversation) -> Unfinished:
    """The unfinished defects that this conversation rejected again, or whose sources it changed."""
    defects = project.unfinished
    with_sources = [defect for defect in defects if defect.sources]
    own = conversation.newly_rejected(defects)
    for path in conversation.edits():
        own += project.with_source(path, defects)
    for path in conversation.other_changes([glob for each in with_sources for glob in each.sources]):
        own += project.with_source(path, with_sources)
    return {defect: stage for defect, stage in defects.items() if defect in own}
