"""The shape in which a model makes claims, and the changes that they stand for."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from grove.core.changes import MAX_CHANGES, Change, Citation
from grove.core.errors import BadReply
from grove.core.records import Record
from grove.core.validation import describe

_CHANGE: TypeAdapter[Change] = TypeAdapter(Change)


class Attribute(BaseModel):
    name: str
    value: str


# Flat, with no unions or open objects, since constrained decoding takes little else.
class ModelClaim(BaseModel):
    op: Literal["put", "link", "unlink", "supersede", "retract"] = "put"
    id: str = Field(description="type:key. For a link, its from end.")
    turn: str = Field(default="", description="The label of the quoted turn, such as t3.")
    quote: str = Field(description="Words copied exactly from that turn.")
    title: str = ""
    body: str = ""
    status: str = ""
    aliases: list[str] = []
    attributes: list[Attribute] = []
    shared: bool = False
    verb: str = ""
    to: str = Field(default="", description="A link's other end, or the record that supersedes.")
    valid_from: str = Field(default="", description="YYYY-MM-DD, or a time with an offset.")
    valid_to: str = ""
    corrects: int = Field(default=0, description="The revision that was wrong, or 0.")
    reason: str = ""


class Claims(BaseModel):
    claims: list[ModelClaim]  # required, so that `{}` never means "nothing worth keeping"


# What a small model is asked for: puts alone, quote first, within bounds that stop it rambling.
# Each is also a ModelClaim. Code finds the quote's turn, which such a model often mislabels.
class ShortClaim(BaseModel):
    quote: str = Field(max_length=200)
    id: str = Field(pattern="^(decision|convention|blocker|task|observation):[a-z0-9-]{1,40}$")
    title: str = Field(max_length=120)
    status: Literal["accepted", "active", "open", "cleared", "done", ""]


class ShortClaims(BaseModel):
    claims: list[ShortClaim] = Field(max_length=6)


def to_changes(
    reply: Claims, cite: Callable[[ModelClaim], dict[str, Any]], shown: Mapping[str, Record]
) -> list[Change]:
    """`cite` gives a claim's evidence and basis. One malformed claim fails the whole reply."""
    if len(reply.claims) > MAX_CHANGES:
        raise BadReply(f"The reply holds more than {MAX_CHANGES} claims.")
    changes = []
    for index, claim in enumerate(reply.claims):
        given = {"op": claim.op, "valid_from": claim.valid_from, "reason": claim.reason}
        given |= _fields(claim, shown)
        try:
            present = {name: value for name, value in given.items() if value}
            changes.append(_CHANGE.validate_python(present | cite(claim)))
        except ValidationError as error:
            raise BadReply(f"Claim {index + 1} is malformed: {describe(error.errors())}") from None
    return changes


def quoting(claim: ModelClaim, source: str = "", locator: str | None = None) -> list[Citation]:
    return [Citation(source=source, locator=locator, quote=claim.quote)] if claim.quote else []


def _fields(claim: ModelClaim, shown: Mapping[str, Record]) -> dict[str, Any]:
    if claim.op in ("link", "unlink"):
        return {"from": claim.id, "verb": claim.verb, "to": claim.to}
    if claim.op != "put":
        return {"id": claim.id, "by": claim.to if claim.op == "supersede" else None}
    known = next((r for r in shown.values() if f"/{r.id}".endswith(f"/{claim.id}")), None)
    # A put replaces the aliases, and a model only ever means to add one.
    aliases = list(dict.fromkeys([*(known.aliases if known else []), *filter(None, claim.aliases)]))
    return claim.model_dump(include={"id", "body", "status", "shared", "valid_to", "corrects"}) | {
        "title": claim.title.strip(),
        "aliases": aliases if claim.aliases else None,
        "attributes": {item.name: item.value for item in claim.attributes if item.name},
    }
