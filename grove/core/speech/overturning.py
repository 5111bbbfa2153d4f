"""Whether a person's words change, replace or end a decision that stands."""

from grove.core.speech import aims, cues
from grove.core.speech.exchange import Exchange
from grove.core.speech.matter import Matter, Wording
from grove.core.speech.verdicts import Doubt
from grove.core.speech.words import clauses, endings, figures, names, words

_MOSTLY, _PARTLY = 0.5, 0.2  # of a sentence's words, that are also a record's


def doubt_overturning(exchange: Exchange, said: str, matter: Matter) -> Doubt | None:
    if cues.opens_with(said, "condition"):
        return Doubt.ONLY_ASKED
    if matter.replaces:
        return None if speaks_of_replacing(said, matter) else Doubt.UNRELATED
    if matter.ends:
        if not _speaks_of_changing(said, matter.standing):
            return Doubt.UNRELATED
        return Doubt.OPPOSITE if _upholds(said, matter) else None
    if not (matter.wording.is_named_in(said) and are_rivals(said, matter)):
        return Doubt.UNRELATED
    if not gives_new_value(f"{exchange.prompt}\n{said}", matter):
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


def speaks_of_replacing(text: str, matter: Matter) -> bool:
    old, new = matter.standing, matter.claimed
    if aims.refuses_it(text, matter):
        return False
    moves_on = cues.has(text, "lapsing", "changing", "replacing") or aims.ends_it(text, old)
    if moves_on and old.is_named_in(text):
        return True
    if cues.has(text, "replacing"):
        return new.is_named_in(text)
    if not (are_rivals(text, matter) and aims.chooses_it(text, matter)):
        return False
    return gives_new_value(text, matter) and new.is_named_in(text)


def are_rivals(text: str, matter: Matter) -> bool:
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


def gives_new_value(heard: str, matter: Matter) -> bool:
    """A rewording needs no support. A new name, figure or subject must have been said."""
    old, new = matter.standing, matter.claimed
    text = new.title or "\n".join(new.details)
    news = words(text) - old.all_words
    specifics = (names(text) | figures(text)) & news
    is_rewording = not specifics and bool(words(text) & old.all_words)
    return not news or is_rewording or bool(news & words(heard))
