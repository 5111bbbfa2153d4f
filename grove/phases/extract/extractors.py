"""The extractors that Grove runs, in order."""

from grove.phases.extract.excerpt import Extractor
from grove.phases.phase import Context


def extractors(context: Context) -> list[Extractor]:
    return []
