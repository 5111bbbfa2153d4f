"""The stored tokens."""

from grove.core.schemas.tokens import Token
from grove.store.kinds import StoredKind
from grove.store.policies import Restoring
from grove.store.protocol import Session


def _merge_token(restoring: Restoring, ours: Token | None, theirs: Token) -> Token | None:
    """A restore never lets more people into a store in use. It does pass on a revocation."""
    if ours:
        return theirs if theirs.revoked_at and not ours.revoked_at else None
    name_is_taken = any(t.name == theirs.name for t in TOKENS.on(restoring.tx.session).all())
    return None if restoring.in_use or name_is_taken else theirs


# Keyed by the secret's hash. Forgetting leaves them, since it must not change who has access.
TOKENS: StoredKind[Token] = StoredKind("token", Token, merge=_merge_token, forget=None)


def scoped_tokens(session: Session) -> list[Token]:
    """Those in force that are for some projects only."""
    tokens = TOKENS.on(session).all()
    return [token for token in tokens if token.projects is not None and not token.revoked_at]
