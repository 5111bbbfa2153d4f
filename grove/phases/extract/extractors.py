"""The extractors that Grove runs, in order."""

from grove.phases.extract.excerpt import Extractor
from grove.phases.extract.noting import Noting
from grove.phases.extract.structure import structure_extractors
from grove.phases.phase import Context


def extractors(context: Context) -> list[Extractor]:
    return [*structure_extractors(context.settings), Noting(context.recaller)]
