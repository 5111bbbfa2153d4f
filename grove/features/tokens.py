"""Makes, revokes and recognises tokens."""

import hashlib
import hmac
import secrets
from datetime import datetime, timedelta
from typing import NamedTuple

from grove.core.callers import GROVE, OWNER, Caller
from grove.core.errors import Conflict, NotFound, StoreUnavailable, Unauthorized
from grove.core.schemas.tokens import NewToken, Token, TokenRequest
from grove.graph.projects import Projects
from grove.store import Store
from grove.store.tokens import TOKENS


class _Loan(NamedTuple):
    caller: Caller
    expires: datetime


class Tokens:
    """The named tokens of this store, and the daemon's own."""

    def __init__(self, store: Store, projects: Projects) -> None:
        self.own: str | None = None  # the daemon's own token, which needs no store
        self._store = store
        self._projects = projects
        self._loans: dict[str, _Loan] = {}
        self._last_known: dict[str, Caller] = {}

    def recognise_own(self, secret: str) -> Caller | None:
        return OWNER if self.own and hmac.compare_digest(_hash(secret), _hash(self.own)) else None

    def recognise(self, secret: str) -> Caller:
        if own := self.recognise_own(secret):
            return own
        loan = self._loans.get(_hash(secret))
        if loan and self._store.clock() < loan.expires and self._still_stands(loan.caller):
            return loan.caller
        with self._store.read() as tx:
            token = TOKENS.on(tx.session).get(_hash(secret))
            is_scoped = token is not None and token.projects is not None
            projects = tx.merges.granted(token) if token and is_scoped else None
        if token is None or token.revoked_at:
            self._last_known.pop(_hash(secret), None)
            raise Unauthorized("The token is unknown, expired or revoked. Check GROVE_TOKEN.")
        caller = Caller(token.name, token.owner, token.access, projects)
        self._last_known[_hash(secret)] = caller
        return caller

    def recognise_in_outage(self, secret: str) -> Caller:
        """For what reports an outage: with the store down, a token is what it last was."""
        try:
            return self.recognise(secret)
        except StoreUnavailable:
            if caller := self._last_known.get(_hash(secret)):
                return caller
            raise

    def lend(self, caller: Caller, lasting: timedelta) -> str:
        """A stand-in for the caller's token, for a browser. It dies with this process."""
        now, secret = self._store.clock(), _new_secret()
        self._loans = {key: loan for key, loan in self._loans.copy().items() if loan.expires > now}
        self._loans[_hash(secret)] = _Loan(caller, now + lasting)
        return secret

    def create(self, caller: Caller, request: TokenRequest) -> NewToken:
        secret = _new_secret()
        with self._store.write() as tx:
            entries = TOKENS.on(tx.session)
            # Names are never reused, since each write is recorded under one.
            if request.name in (
                OWNER.token,
                GROVE.token,
                *(token.name for token in entries.all()),
            ):
                raise Conflict(f"The name {request.name!r} is taken. Choose another.")
            slugs = {
                tx.merges.head(self._projects.claim(tx, caller, self._projects.place(name)))
                for name in request.projects or []
            }
            token = Token(
                name=request.name,
                owner=request.owner or request.name,
                access=request.access,
                projects=sorted(slugs) or None,
                created_at=tx.now,
            )
            entries.put(_hash(secret), token)
        return NewToken(**dict(token), token=secret)

    def revoke(self, name: str) -> Token:
        with self._store.write() as tx:
            entries = TOKENS.on(tx.session)
            for key, token in entries.items().items():
                if token.name == name:
                    revoked = token.model_copy(update={"revoked_at": token.revoked_at or tx.now})
                    entries.put(key, revoked)
                    self._last_known.pop(key, None)
                    return revoked
        raise NotFound(f"There is no token {name[:80]!r}. `grove token list` shows them.")

    def all(self) -> list[Token]:
        with self._store.read() as tx:
            return sorted(TOKENS.on(tx.session).all(), key=lambda token: token.name)

    def _still_stands(self, caller: Caller) -> bool:
        return caller == OWNER or any(
            t.name == caller.token and not t.revoked_at for t in self.all()
        )


def _new_secret() -> str:
    return "grove_" + secrets.token_hex(24)


def _hash(secret: str) -> str:
    # The secrets are long and random, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
