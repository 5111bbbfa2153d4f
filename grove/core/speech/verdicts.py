"""What weighing a quote can come to: support for the claim, or a doubt."""

from dataclasses import dataclass
from enum import StrEnum

from grove.core.speech.exchange import Offer


class Doubt(StrEnum):
    """Why a quote does not make a claim a person's word. The values go into receipts."""

    TOO_SHORT = "the quote is under three words, and is not a whole sentence"
    CUT = "the quote leaves out a 'not' or an 'if' of its sentence; quote the whole sentence"
    ONLY_ASKED = "the person was asking or supposing, and not deciding"
    OPPOSITE = "the person's words do not agree with this"
    NOT_PUT = "a short reply vouches only for what the turn before it put to the person"
    UNRELATED = "the words quoted do not speak of this; quote what the person said about it"
    NEW_VALUE = "the words quoted do not give the new value"
    ALREADY_USED = "the same words already stand behind another value"


@dataclass(frozen=True, slots=True)
class Support:
    """The quote bears the claim out. For a reply, `question` is what it agreed to."""

    offer: Offer | None = None
    question: str = ""
