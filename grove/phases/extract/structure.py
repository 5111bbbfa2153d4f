"""The extractors of what a log's structure proves."""

from grove.core.settings import Settings
from grove.phases.extract.answers import answered_questions
from grove.phases.extract.events import pieces_as_events
from grove.phases.extract.excerpt import Extractor
from grove.phases.extract.plans import approved_plans
from grove.phases.extract.refusals import refusals
from grove.phases.extract.todos import finished_todos, open_todos


def structure_extractors(settings: Settings) -> list[Extractor]:
    decisions: list[Extractor] = [approved_plans, answered_questions, refusals]
    if settings.review == "curated":
        return decisions  # the rest would flood the inbox, and conversations show it anyway
    return [*decisions, pieces_as_events, finished_todos, open_todos]
