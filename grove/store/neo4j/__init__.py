"""The store for a deployment, a team, or more than one machine."""

from grove.store.neo4j.backend import Neo4jBackend

__all__ = ["Neo4jBackend"]
