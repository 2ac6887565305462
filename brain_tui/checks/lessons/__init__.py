"""The rules about sessions: a project's traced sessions and its memories in, lessons out."""

from collections.abc import Iterator, Set

from brain_tui.checks.lessons import repeated_failure, repeated_request, skipped_step
from brain_tui.checks.lessons.project import Learned, Project


def learn(project: Project, settled: Set[int]) -> Iterator[Learned]:
    """The lessons with no settled sign, strongest first. Transcripts are read only as each is taken."""
    rules = (repeated_failure, repeated_request, skipped_step)
    every = [one for rule in rules for one in rule.check(project) if settled.isdisjoint(one.signs)]
    every.sort(key=lambda one: (not one.is_recent, -one.sessions, one.signs))
    return (one for candidate in every if (one := candidate.worded()) and not project.says(one.lesson.draft))
