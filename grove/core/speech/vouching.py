"""Rule 1: whether the words quoted from a person's turn bear out a claim.

The checks compare words, and understand nothing. A doubt makes a claim wait for a person, so
they ask most of a claim that overturns a decision, and least of one that only adds a record.
"""

import string
from dataclasses import dataclass
from enum import StrEnum

from grove.core.speech import aims, cues
from grove.core.speech.exchange import Exchange, Offer
from grove.core.speech.matter import Matter, Wording
from grove.core.speech.words import clauses, endings, figures, is_question, names, sentences, words
from grove.core.turn_details import TurnKind
from grove.core.turns import normalise_quote

_MIN_WORDS = 3
_MIN_UNSPACED_CHARACTERS = 6
_LONGEST_ABBREVIATION = 3
_MOSTLY, _PARTLY = 0.5, 0.2  # of a sentence's words, that are also a record's
_PUNCTUATION = f"{string.punctuation}¡¿。、，！？…"
# A sentence needs this many words of its own to be more than a reply. Fewer will do in English,
# where an assent can be told by its words.
_OWN_WORDS, _OWN_WORDS_IN_ENGLISH = 4, 2
_LONGEST_SHORT_ANSWER = 5  # words of any kind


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
    is_reply = _is_reply(exchange, said, offer)
    # A question may stand behind a new record, if it is quoted as the question that it is.
    may_be_a_question = is_question(quote) and not is_reply and not matter.overturns
    if _only_asks(said) and not may_be_a_question:
        return Doubt.ONLY_ASKED
    if not is_reply:
        return _weigh_statement(exchange, said, matter)
    as_reply = _weigh_reply(exchange, said, offer, matter) if offer else Doubt.NOT_PUT
    if isinstance(as_reply, Support) or exchange.turn.detail.picked:
        return as_reply
    # A short sentence may still speak for itself, or close the person's own sentence before it.
    said = said if matter.wording.is_touched_by(said) else f"{earlier}\n{said}"
    only_echoes = offer and offer.is_asked and not words(said) - words(exchange.prompt)
    if only_echoes or not matter.wording.is_touched_by(said):
        return as_reply
    return _weigh_statement(exchange, said, matter)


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


def _is_reply(exchange: Exchange, said: str, offer: Offer | None) -> bool:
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


def _weigh_reply(exchange: Exchange, said: str, offer: Offer, matter: Matter) -> Support | Doubt:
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
    if matter.rewrites and not _gives_new_value(f"{question}\n{said}", matter):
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
        return _speaks_of_replacing(question, matter)
    if matter.rewrites:
        offers_another_value = _are_rivals(question, matter) and aims.chooses_it(question, matter)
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


def _weigh_statement(exchange: Exchange, said: str, matter: Matter) -> Support | Doubt:
    if matter.overturns:
        return _doubt_overturning(exchange, said, matter) or Support()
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


def _doubt_overturning(exchange: Exchange, said: str, matter: Matter) -> Doubt | None:
    if cues.opens_with(said, "condition"):
        return Doubt.ONLY_ASKED
    if matter.replaces:
        return None if _speaks_of_replacing(said, matter) else Doubt.UNRELATED
    if matter.ends:
        if not _speaks_of_changing(said, matter.standing):
            return Doubt.UNRELATED
        return Doubt.OPPOSITE if _upholds(said, matter) else None
    if not (matter.wording.is_named_in(said) and _are_rivals(said, matter)):
        return Doubt.UNRELATED
    if not _gives_new_value(f"{exchange.prompt}\n{said}", matter):
        return Doubt.NEW_VALUE
    if aims.refuses_it(said, matter):
        return Doubt.OPPOSITE
    if not aims.chooses_it(said, matter):
        return Doubt.ONLY_ASKED
    says_the_news = words(said) & (matter.claimed.all_words - matter.standing.all_words)
    if says_the_news or _speaks_of_changing(said, matter.standing):
        return None
    return Doubt.UNRELATED


def _speaks_of_changing(said: str, record: Wording) -> bool:
    """People mention a record's words in passing all day, so a mention is not enough."""
    if not record.is_named_in(said):
        return False
    heard = words(said) - endings()
    share = (heard & record.all_words).weight / (heard.weight or 1)
    ends_it = aims.ends_it(said, record)
    if share >= _MOSTLY:
        has_words_of_its_own = share < 1
        if ends_it or (has_words_of_its_own and _may_contradict(said, record)):
            return True
    negated = any(record.is_named_in(clause) for clause in filter(cues.is_negative, clauses(said)))
    turns_it = negated and not cues.is_negative(record.title)
    if turns_it or ends_it or aims.changes_it(said, record):
        return share >= _PARTLY or record.is_named_fully_in(said)
    return record.is_named_fully_in(said) and not cues.is_english(said)


def _may_contradict(said: str, record: Wording) -> bool:
    """In English, a sentence that has only a record's subject, and chooses nothing, is a remark."""
    if not cues.is_english(said) or cues.has(said, "assent"):
        return True
    if cues.has(said, "choosing") and not record.says_no:
        return True
    return not words(record.title) - words(said)


def _speaks_of_replacing(text: str, matter: Matter) -> bool:
    old, new = matter.standing, matter.claimed
    if aims.refuses_it(text, matter):
        return False
    moves_on = cues.has(text, "lapsing", "changing", "replacing") or aims.ends_it(text, old)
    if moves_on and old.is_named_in(text):
        return True
    if cues.has(text, "replacing"):
        return new.is_named_in(text)
    if not (_are_rivals(text, matter) and aims.chooses_it(text, matter)):
        return False
    return _gives_new_value(text, matter) and new.is_named_in(text)


def _are_rivals(text: str, matter: Matter) -> bool:
    """Whether the new wording is on the old one's subject, and not an unrelated thing."""
    old, new = matter.standing, matter.claimed
    if old.all_words & new.headline or old.is_touched_by(text) or cues.has(text, "replacing"):
        return True
    # "Use Postgres" and "Use MongoDB" give no subject to compare.
    return all(len(words(side.title).weights) == 1 for side in (old, new))


def _upholds(said: str, matter: Matter) -> bool:
    """Whether the person says the rule again, or says to keep it."""
    standing = matter.standing
    if cues.has(said, "lapsing"):
        return False
    if aims.forbids_again(said, standing):
        return True
    for clause in filter(standing.is_touched_by, clauses(said)):
        if cues.is_negative(clause):
            if cues.has(clause, "ending"):
                return True
        elif cues.has(clause, "keeping"):
            return True
    says_more = words(said) - standing.all_words
    return not says_more and cues.is_negative(said) == cues.is_negative(standing.title)


def _gives_new_value(heard: str, matter: Matter) -> bool:
    """A rewording needs no support. A new name, figure or subject must have been said."""
    old, new = matter.standing, matter.claimed
    text = new.title or "\n".join(new.details)
    news = words(text) - old.all_words
    specifics = (names(text) | figures(text)) & news
    is_rewording = not specifics and bool(words(text) & old.all_words)
    return not news or is_rewording or bool(news & words(heard))
