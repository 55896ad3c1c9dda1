"""When to remind an agent, when to deny an edit, and when to refuse a stop."""

from __future__ import annotations

from .. import activity
from ..protocol import Event
from . import messages, paths
from .conversation import Conversation
from .project import Project, Unfinished, project_at


class Call:
    """One call of a hook. Each method gives the text for the agent, or nothing if it may simply go on.

    An agent may name several folders, such as a worktree and the checkout that it started in, so a call has a
    conversation in each of their projects. `hook` is the agent that the hook was installed for, which need
    not be the `sender`.
    """

    def __init__(self, event: Event, sender: str, hook: str) -> None:
        self._event, self._sender, self._hook = event, sender, hook
        self._folders = [folder for folder in event.folders if folder] or ["."]
        self._conversations: dict[Project, Conversation] = {}
        folders = dict.fromkeys(paths.absolute(folder) for folder in (*self._folders, "."))
        self._projects = list(filter(None, map(project_at, folders)))
        # The folder that the agent started in is named after the one that it has moved to.
        for project in reversed(self._projects):
            self._conversation_in(project)

    def _conversation_in(self, project: Project) -> Conversation:
        if project not in self._conversations:
            earlier = next(iter(self._conversations.values()), None)
            self._conversations[project] = Conversation(project, self._event.conversation, earlier)
            activity.note_call(project.root, self._sender)
        return self._conversations[project]

    def reminder(self) -> str:
        # Some agents hand our own message back to us as if the person had typed it.
        if not self._projects or messages.NOT_FINISHED in self._event.prompt:
            return ""
        self._reset_counts()
        project, conversation = self._projects[0], self._conversations[self._projects[0]]
        is_first = not conversation.has_had_a_prompt
        if not (self._event.can_remind and conversation.may_remind(self._hook)):
            return ""
        # Only a prompt pays for loading the phrases.
        from .complaints import tone

        heard = tone(self._event.prompt)
        lines = (
            [messages.tripped(project.tripped, project.unfinished)] if is_first and project.tripped else []
        )
        if heard != "ordinary":
            lines.append(messages.complaint(project.defects, is_repeated=heard == "repeated"))
        return "\n".join(lines)

    def objection_to_edit(self) -> str:
        edits = []
        for name in self._event.paths:
            for file in paths.spellings(name, self._folders[0]):
                # A file outside every project may still be among the sources of the one that the agent is in.
                if project := project_at(file.parent) or next(iter(self._projects), None):
                    path = paths.relative(file, project.root)
                    edits.append((self._conversation_in(project), path))
                    if reason := _objection_to_writing(project, path):
                        return reason
        for conversation, path in edits:
            conversation.note_edit(path)
        return ""

    def objection_to_stop(self) -> str:
        unfinished: Unfinished = {}
        for project, conversation in self._conversations.items():
            unfinished |= _left_unfinished(project, conversation)
        if not unfinished:
            self._reset_counts()
            return ""
        counted = [conversation.may_refuse_stop(self._hook) for conversation in self._conversations.values()]
        return messages.refused_stop(unfinished) if all(counted) else ""

    def _reset_counts(self) -> None:
        for conversation in self._conversations.values():
            conversation.reset_count()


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
