"""What a sentence does to a record that it mentions: ends it, chooses for it, or neither."""

import re
from difflib import SequenceMatcher

from grove.core.speech import cues
from grove.core.speech.matter import Matter, Wording
from grove.core.speech.words import Words, clauses, words

_WORD = re.compile(r"[\w']+")
_STOP_DOING = re.compile(r"\bstop (?!avoiding)\w+ing\b")
_OPENING_WORD = re.compile(r"^(?:now|actually)\b(?! (?:we|you|it|the)\b)")
_EDITING = re.compile(r"(?<![\w-])(?:(?:mov|chang)(?:e|ed|ing)|merge)(?![\w-])")
_ANOTHER_SUBJECT = 2  # words that belong to neither the old value nor the new


def ends_it(text: str, record: Wording) -> bool:
    """Whether a word such as "remove" is said of the record, and not of something near it."""
    if not cues.is_english(text):
        return cues.has(text, "ending")
    for clause in clauses(text):
        for verb in cues.pattern("ending").finditer(clause):
            is_the_subject = record.is_named_in(clause[: verb.start()])
            permits = cues.has(verb[0], "changing")  # "allow" takes any deed as its object
            if is_the_subject or permits or _opens_with_it(clause[verb.end() :], record):
                return True
    return False


def changes_it(text: str, record: Wording) -> bool:
    """Whether it hints that the record has changed. "Now move the docs" is only a next step."""
    plain = _OPENING_WORD.sub("", cues.plain(text))
    if cues.has(plain, "lapsing", "replacing") or cues.has(_EDITING.sub("", plain), "changing"):
        return True
    return any(
        record.is_named_in(plain[: verb.start()]) or _opens_with_it(plain[verb.end() :], record)
        for verb in _EDITING.finditer(plain)
    )


def _opens_with_it(phrase: str, record: Wording) -> bool:
    """Whether it names the record, or calls it a rule, before it names anything else."""
    for word in _WORD.findall(phrase):
        if cues.has(word, "ruling") or words(word) & record.all_words:
            return True
        if words(word).weight >= 1 and not cues.has(word, "describing", "changing", "ending"):
            return False
    return True


def forbids_again(text: str, rule: Wording) -> bool:
    """Whether it repeats a rule that says no, as in "stop touching it" or "you must not"."""
    if not (rule.says_no and cues.is_english(text)) or cues.has(text, "ruling", "changing"):
        return False
    about_it = [clause for clause in clauses(text) if rule.is_named_in(clause)]
    if any(cues.is_negative(clause) for clause in about_it):
        return not cues.has(text, "ending", "replacing")
    return cues.is_negative(rule.title) and any(_STOP_DOING.search(one) for one in about_it)


def chooses_it(text: str, matter: Matter) -> bool:
    """Whether the new value is chosen, and not just discussed. Only English can be told."""
    if not cues.is_english(text) or cues.has(text, "replacing", "lapsing"):
        return True
    about_it = [clause for clause in clauses(text) if words(clause) & _news(matter)]
    other_things = words("\n".join(about_it)) - matter.wording.all_words
    if other_things.weight < 1:
        return True
    keeps_the_subject = matter.standing.is_touched_by(text)
    keeps_the_subject = keeps_the_subject or other_things.weight < _ANOTHER_SUBJECT
    return keeps_the_subject and cues.has(text, "choosing", "changing", "ending")


def refuses_it(text: str, matter: Matter) -> bool:
    """Whether the new value comes only after a negation, as in "do not use MongoDB"."""
    if matter.claimed.says_no:
        return False
    replaced = matter.standing.headline - words(matter.claimed.title)
    refused = []
    for clause in clauses(text):
        if words(clause) & _news(matter):
            before, *after = cues.pattern("negation").split(clause, maxsplit=1)
            is_negated = cues.is_negative(clause) and not words(before) & _news(matter)
            refused.append(is_negated and not words("".join(after)) & replaced)
    return bool(refused) and all(refused)


def forbids_it(text: str, title: str) -> bool:
    """Whether the title is the text with a negation put in."""
    if not cues.is_english(text) or not cues.is_negative(title):
        return False
    turns = cues.is_negative(text) or cues.has(text, "avoidance", "ending", "keeping", "replacing")
    return not turns and not words(title) - words(text) and not words(text) - words(title)


def swaps_a_word(text: str, record: Wording, heard: str) -> bool:
    """Whether the title has "the audit table" where the text has "the temp table"."""
    said, titled = _WORD.findall(cues.plain(text)), _WORD.findall(cues.plain(record.title))
    for kind, start, end, title_start, title_end in SequenceMatcher(
        None, said, titled
    ).get_opcodes():
        is_one_word = kind == "replace" and end - start == title_end - title_start == 1
        if not is_one_word or title_start == 0 or said[start - 1] != "the":
            continue
        dropped = words(said[start]) - record.all_words
        added = words(titled[title_start]) - words(heard)
        if dropped.weight >= 1 and added.weight >= 1:
            return True
    return False


def _news(matter: Matter) -> Words:
    return words(matter.claimed.title) - matter.standing.all_words
