"""Rule 1: whether the words quoted from a person's turn bear out a claim.

The checks compare words, and understand nothing. A doubt makes a claim wait for a person, so
they ask most of a claim that overturns a decision, and least of one that only adds a record.
"""

import string

from grove.core.speech import cues
from grove.core.speech.exchange import Exchange
from grove.core.speech.matter import Matter
from grove.core.speech.replies import is_reply, weigh_reply
from grove.core.speech.statements import weigh_statement
from grove.core.speech.verdicts import Doubt, Support
from grove.core.speech.words import clauses, is_question, sentences, words
from grove.core.turns import normalise_quote

_MIN_WORDS = 3
_MIN_UNSPACED_CHARACTERS = 6
_PUNCTUATION = f"{string.punctuation}¡¿。、，！？…"


def weigh(
    exchange: Exchange, quote: str, matter: Matter, *, cited: bool = False
) -> Support | Doubt:
    """The quote must be in the person's turn. It is judged with the rest of its sentence.

    A word or two could be from anywhere, so they count only if the claim `cited` this very turn.
    """
    earlier, said = exchange.passage(quote)
    is_pointed_at = cited and matter.wording.is_touched_by(quote)
    if not (_is_long_enough(quote, said) or is_pointed_at):
        return Doubt.TOO_SHORT
    if _is_cut(quote, said, matter):
        return Doubt.CUT
    offer = exchange.offer(said)
    replies = is_reply(exchange, said, offer)
    # A question may stand behind a new record, if it is quoted as the question that it is.
    may_be_a_question = is_question(quote) and not replies and not matter.overturns
    if _only_asks(said) and not may_be_a_question:
        return Doubt.ONLY_ASKED
    if not replies:
        return weigh_statement(exchange, said, matter)
    as_reply = weigh_reply(exchange, said, offer, matter) if offer else Doubt.NOT_PUT
    if isinstance(as_reply, Support) or exchange.turn.detail.picked:
        return as_reply
    # A short sentence may still speak for itself, or close the person's own sentence before it.
    if not matter.wording.is_touched_by(said):
        said = f"{earlier}\n{said}"
    only_echoes = offer and offer.is_asked and not words(said) - words(exchange.prompt)
    if only_echoes or not matter.wording.is_touched_by(said):
        return as_reply
    return weigh_statement(exchange, said, matter)


def _is_long_enough(quote: str, said: str) -> bool:
    unspaced = sum(ord(letter) >= 0x0E00 and letter.isalpha() for letter in quote)
    if len(quote.split()) >= _MIN_WORDS or unspaced >= _MIN_UNSPACED_CHARACTERS:
        return True
    if not words(said):
        return True  # a plain yes or no, which has no part that could be left out
    return normalise_quote(quote).strip(_PUNCTUATION) == normalise_quote(said).strip(_PUNCTUATION)


def _is_cut(quote: str, said: str, matter: Matter) -> bool:
    """Whether the quote drops a word of its own clause that turns its sense."""
    quoted = clauses(quote)
    if not quoted:
        return False
    first, last = quoted[0], quoted[-1]
    lead_in = cues.plain(said).partition(first)[0]
    keeps_the_condition = matter.wording.is_touched_by(lead_in) and not matter.overturns
    if cues.has(lead_in, "condition") and not keeps_the_condition:
        return True
    keeps_the_no = matter.wording.says_no and not matter.overturns
    if matter.rejects or keeps_the_no:
        return False
    for clause in clauses(said):
        ahead = clause.partition(first)[0] if first in clause else ""
        behind = clause.rpartition(last)[2] if last in clause else ""
        # German and Japanese negate at the clause's end; "X not Y" negates something else.
        ends_in_a_no = cues.is_negative(behind) and len(behind.split()) == 1
        if cues.is_negative(ahead) or ends_in_a_no:
            return True
    return False


def _only_asks(said: str) -> bool:
    return all(map(is_question, sentences(said))) and not cues.has(said, "requesting")
