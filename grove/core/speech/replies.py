"""Weighs a short reply, which vouches only for what the turn before it put to the person."""

from grove.core.speech import aims, cues
from grove.core.speech.exchange import Exchange, Offer
from grove.core.speech.matter import Matter
from grove.core.speech.overturning import are_rivals, gives_new_value, speaks_of_replacing
from grove.core.speech.verdicts import Doubt, Support
from grove.core.speech.words import clauses, endings, figures, names, words
from grove.core.turn_details import TurnKind

# A sentence needs this many words of its own to be more than a reply. Fewer will do in English,
# where an assent can be told by its words.
_OWN_WORDS, _OWN_WORDS_IN_ENGLISH = 4, 2
_LONGEST_SHORT_ANSWER = 5  # words of any kind


def is_reply(exchange: Exchange, said: str, offer: Offer | None) -> bool:
    """Whether the sentence has too little of its own to mean anything without the turn before."""
    if exchange.turn.detail.picked:
        return True
    is_asked = offer is not None and offer.is_asked
    own = words(said) - words(offer.text) if offer and is_asked else words(said)
    if cues.opens_with(said, "assent"):
        return own.weight < _OWN_WORDS * (2 if is_asked else 1)
    is_short_answer = is_asked and len(said.split()) <= _LONGEST_SHORT_ANSWER
    if cues.is_english(said) and not (is_short_answer or cues.has(said, "assent")):
        return own.weight < _OWN_WORDS_IN_ENGLISH
    return own.weight < _OWN_WORDS


def weigh_reply(exchange: Exchange, said: str, offer: Offer, matter: Matter) -> Support | Doubt:
    question = next((part for part in offer.parts[::-1] if _puts(part, matter)), None)
    if question is None or _chose_otherwise(exchange, said, offer, matter):
        return Doubt.NOT_PUT
    if matter.overturns and not offer.is_asked:
        return Doubt.NOT_PUT
    picks_it = cues.has(said, "assent") or matter.wording.is_touched_by(said)
    if offer.is_open_list and not picks_it:
        return Doubt.NOT_PUT
    if _changes_the_subject(exchange, said, matter):
        return Doubt.NOT_PUT
    if not _agrees(exchange, said, question, matter):
        return Doubt.OPPOSITE
    if matter.overturns and not _answers(exchange, said, offer, matter):
        return Doubt.NOT_PUT
    if _names_another(question, f"{question}\n{said}", matter):
        return Doubt.NEW_VALUE
    if matter.rewrites and not gives_new_value(f"{question}\n{said}", matter):
        return Doubt.NEW_VALUE
    is_new_choice = matter.protected and not matter.overturns
    if is_new_choice and aims.swaps_a_word(question, matter.wording, f"{exchange.prompt}\n{said}"):
        return Doubt.NOT_PUT
    return Support(offer, question)


def _answers(exchange: Exchange, said: str, offer: Offer, matter: Matter) -> bool:
    """Whether it is a yes, and not merely no refusal. Only an English exchange can be told."""
    if exchange.turn.detail.picked or offer.passed_over:
        return True
    if not (cues.is_english(offer.text) and said.isascii()):
        return True
    return cues.has(said, "assent", "approval", "ending") or matter.wording.is_touched_by(said)


def _puts(question: str, matter: Matter) -> bool:
    """Whether the question puts this claim, and does not merely mention its record."""
    standing = matter.standing
    if matter.ends:
        if cues.has(question, "lapsing", "replacing") or aims.ends_it(question, standing):
            return standing.is_named_in(question)
        says_more = bool(words(question) - standing.all_words)
        return standing.is_named_fully_in(question) and says_more and not cues.is_english(question)
    if matter.replaces:
        return speaks_of_replacing(question, matter)
    if matter.rewrites:
        offers_another_value = are_rivals(question, matter) and aims.chooses_it(question, matter)
        if not offers_another_value:
            return False
    return matter.wording.is_named_in(question)


def _chose_otherwise(exchange: Exchange, said: str, offer: Offer, matter: Matter) -> bool:
    """Whether the reply picks out something else, by its number, its label or its words."""
    wording = matter.claimed if matter.rewrites or matter.replaces else matter.wording
    picked, passed_over = words(offer.text), words("\n".join(offer.passed_over))
    for_it = (wording.headline & (picked - passed_over - words(offer.lead_in))).weight
    against_it = (wording.headline & (passed_over - picked)).weight
    if offer.passed_over:
        return against_it > for_it
    echoed = (words(said) & words(exchange.prompt)) - endings()
    return echoed.weight >= 1 and not echoed & matter.wording.all_words


def _changes_the_subject(exchange: Exchange, said: str, matter: Matter) -> bool:
    """An English reply that neither answers nor speaks of the matter. Others cannot be told."""
    answers = cues.has(said, "assent", "negation", "ending") or exchange.turn.detail.picked
    other_things = words(said) - words(exchange.prompt) - matter.wording.all_words
    is_aside = other_things.weight >= 1 and not matter.wording.is_touched_by(said)
    return cues.is_english(said) and is_aside and not answers


def _agrees(exchange: Exchange, said: str, question: str, matter: Matter) -> bool:
    """A no bears out only a refusal, and a yes only what was asked."""
    detail = exchange.turn.detail
    if cues.has(said, "hesitation") and not detail.picked:
        return False
    opening = next(iter(clauses(said)), "")
    refuses = detail.kind is TurnKind.REFUSAL or cues.is_negative(opening)
    if not detail.picked:
        refuses = refuses or _holds_back(exchange.turn.text, said, matter)
    if matter.ends:
        return not refuses and not cues.has(f"{said}\n{question}", "keeping")
    if refuses:
        claims_a_refusal = matter.rejects or matter.wording.says_no
        return claims_a_refusal and not matter.overturns
    if not matter.rejects and aims.forbids_it(question, matter.claimed.title):
        return False
    return not matter.rejects or cues.has(f"{said}\n{question}", "ending", "negation")


def _holds_back(turn: str, said: str, matter: Matter) -> bool:
    """Whether a negation elsewhere takes the yes back, as in "yes, but not the legacy folder"."""
    own = clauses(said)
    for clause in filter(cues.is_negative, clauses(turn)):
        is_a_bare_no = clause in own and not words(clause)
        if is_a_bare_no or matter.wording.is_named_in(clause):
            return True
    return False


def _names_another(question: str, heard: str, matter: Matter) -> bool:
    """Whether Redis is claimed where Postgres was put, or 10 where 3 was."""
    title = matter.claimed.title
    for find in (names, figures):
        claimed, put = find(title), find(question)
        was_heard = claimed & words(heard)
        if claimed and put and not was_heard:
            return True
    return False
