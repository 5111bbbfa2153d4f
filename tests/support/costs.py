"""What some work costs the store, in counts that no other load on the machine can change."""

from typing import NamedTuple

import pytest

from grove.store.neo4j.session import Neo4jSession
from grove.store.sqlite.backend import SqliteSession


class Cost(NamedTuple):
    queries: int
    rows: int


def cost_of(work):
    answers = []

    def counting(run):
        def counted(session, query, /, **parameters):
            answers.append(run(session, query, **parameters))
            return answers[-1]

        return counted

    with pytest.MonkeyPatch.context() as patch:
        for session in (SqliteSession, Neo4jSession):
            patch.setattr(session, "run", counting(session.run))
        work()
    return Cost(len(answers), sum(map(len, answers)))
