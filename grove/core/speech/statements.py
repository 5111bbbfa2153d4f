"""Weighs a sentence of the person's own, which speaks for itself."""

from grove.core.speech import aims, cues
from grove.core.speech.exchange import Exchange
from grove.core.speech.matter import Matter
from grove.core.speech.overturning import doubt_overturning
from grove.core.speech.verdicts import Doubt, Support
from grove.core.speech.words import clauses, names, words

_LONGEST_ABBREVIATION = 3


def weigh_statement(exchange: Exchange, said: str, matter: Matter) -> Support | Doubt:
    if matter.overturns:
        return doubt_overturning(exchange, said, matter) or Support()
    wording = matter.wording
    is_forbidden = matter.protected and aims.forbids_it(said, wording.title)
    if is_forbidden or _denies(said, matter):
        return Doubt.OPPOSITE
    if matter.protected and _swaps_a_name(said, wording.title):
        return Doubt.NEW_VALUE
    if not matter.protected or wording.is_touched_by(said):
        return Support()
    # Other words may say the same, but they cannot supply a name that nobody used.
    named, heard = names(wording.title), f"{exchange.prompt}\n{exchange.turn.text}"
    if named and not named & words(heard):
        return Doubt.UNRELATED
    if _decides_nothing(said) and not wording.is_touched_by(heard):
        return Doubt.UNRELATED
    return Support()


def _decides_nothing(said: str) -> bool:
    """An English sentence with no word of choosing, allowing or forbidding."""
    deciding = cues.has(said, "choosing", "replacing", "negation", "avoidance", "ending", "ruling")
    return cues.is_english(said) and not deciding


def _swaps_a_name(said: str, title: str) -> bool:
    """Whether the title is the person's sentence with another name in it."""
    only_said, only_claimed = words(said) - words(title), words(title) - words(said)
    # A short name may be an abbreviation of the title's.
    unlike = [name for name in only_said.weights if len(name) > _LONGEST_ABBREVIATION]
    differ_in_names = not only_said - names(said) and not only_claimed - names(title)
    return differ_in_names and bool(unlike and only_claimed)


def _denies(said: str, matter: Matter) -> bool:
    """Whether the title is a clause of the person's with its negation taken out."""
    wording = matter.wording
    details = "\n".join(wording.details)
    if matter.rejects or wording.says_no or not matter.protected:
        return False
    if cues.is_negative(details) or cues.has(details, "avoidance"):
        return False
    title = words(wording.title)
    for clause in filter(cues.is_negative, clauses(said)):
        has_the_same_words = not title - words(clause) and not words(clause) - title
        if title.weight > 1 and has_the_same_words:
            return True
    return False
