"""What a sentence is about, and whether it speaks only of the moment."""

import re

from grove.core.terms import query_terms

# Words that steer a conversation or name routine work, and so name no subject.
_ROUTINE_WORDS = """
ok okay yes yeah yep yup nope sure nice great good cool fine perfect thanks thank pls plz hmm oh
wait sorry let lets go ahead proceed continue keep going now try check look see make need want
think one first next last done get got know like take give show tell thing something anything mean
way maybe probably perhaps still right really actually well say said sounds use add new work change
update commit push everything open question status ready merge type file
sí vale adelante claro gracias favor por continúa sigue hazlo bueno bien eso con el la los las que
ja nein genau gut bitte danke weiter mach machen los das der die den und so es mit jetzt
oui non vas allez merci accord continuez fais le les ça et de
sim pode obrigado да нет давай хорошо спасибо продолжай пожалуйста
"""
_ROUTINE = frozenset(query_terms(_ROUTINE_WORDS))
_PERMISSION = re.compile(
    r"""\b(?:you(?:\s(?:may|can)\b(?!\s*(?:not|['’]t|never))|(?:\sare|['’]re)\s(?:allowed|free)\b
            |\shave\s(?:my\s)?permission)
        |i\s(?:allow|authori[sz]e|permit)\syou|feel\sfree|go\sahead|go\sfor\sit
        |(?:it['’]?s|it\sis)\s(?:ok|okay|fine|safe)\s(?:to|if\syou)
        |(?:ok|okay|fine)\sto\s\w+|(?:just|only)\s(?:for\s)?this\s(?:once|time)|this\stime
        |puedes|adelante|du\s(?:darfst|kannst)|tu\speux|vas-y|можешь)\b|你可以""",
    re.IGNORECASE | re.VERBOSE,
)
_OF_THE_MOMENT = re.compile(
    r"""\b(?:this|these|those|that\sone|i\smeant?|continue|again|accordingly|above|also|instead$
        |do\syou\s(?:think|believe)|i\swas\s\w+ing|(?:at|on)\sthe\s(?:top|bottom|left|right)
        |you(?:['’]ve|\shave)?\s(?:just|\w+ed|left|did|said|made|wrote)|your\s\w+)\b
        |^\W*(?:ok|okay|yes|yeah|no|nice|great|so|and|but|then|now|wait|probably)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_ASKS = re.compile(
    r"""(?:^|[.!?]\s+)\W*(?:wh(?:at|y|ere|ich|o)|when\s(?:did|do|does|is|was)|how|did\swe|have\swe|do\swe|remind\sme)\b
        |^(?!\W*(?:can|could|would|will|should|do|are|have|did)\s(?:you|we|i)\b)[^?？]*[?？]\s*$""",
    re.IGNORECASE | re.VERBOSE,
)
_CHANGE = re.compile(
    r"""\b(?:no\s(?:longer|more)|any\s?more|instead|from\snow\son|going\sforward|actually|correction
        |(?:mov|switch|migrat|chang)(?:e|ed|ing)?\b.{0,60}\bto|replac\w+|drop(?:ped|ping)?|stop(?:ped)?
        |deprecated|retired|renamed?|scrap\w*|forget|(?:is|are)\s(?:now|out|gone)|now\s(?:use|we)
        |wrong|mis(?:read|take\w*|spoke|spel\w+|heard)|typo|corrected|turn(?:s|ed)\sout|after\sall
        |changed?\s\w+\smind|second\sthoughts|scratch\sthat|disregard|(?:lower|rais)ed|revis(?:ed|ion)
        |ya\sno|en\svez\sde|nicht\smehr|statt|ab\sjetzt|désormais|au\slieu|больше\sне|вместо)\b
        |,\snot\b|不再|改用|代わりに""",
    re.IGNORECASE | re.VERBOSE,
)
_AMENDS = re.compile(
    r"""\W*(?:(?:oh|ah|hm+|no|sorry|oops|wait|hold\son)\W+)*
        (?:actually|correction|i\smeant|i\smisspoke|i\swas\swrong|my\s(?:mistake|bad)
        |(?:make|scratch|strike)\sthat|make\sit\s\d|on\ssecond\sthoughts?|(?<=oops,\s)|(?<=sorry,\s)
        |en\srealidad|eigentlich|korrektur|en\sfait|точнее)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_CONTRADICTS = re.compile(
    r"""\W*(?:(?:no|nope|wrong|incorrect|nein|non|não|нет)\s*[,.!:;—–-]\s*(?!thank)\w|不对
        |not\s(?:quite|true|any\s?more)\b
        |that(?:['’]s|\sis|\swas)\s(?:wrong|incorrect|outdated|out\sof\sdate|not\s(?:right|true|correct))\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_ASKS_WHY = re.compile(
    r"\b(?:why|reasons?|rationale|how come|warum|wieso|pourquoi|por qué|почему)\b|为什么",
    re.IGNORECASE,
)
_STEERS = re.compile(
    r"\W*(?:(?:and|also|but|please)\W+)*(?:can|could|would|will) (?:you|we)\b"
    r"|.*,\s*(?:right|ok|okay|remember|no)\?+$",
    re.IGNORECASE,
)


def subject_terms(text: str) -> list[str]:
    """The distinct search terms that say what a text is about, in order."""
    return [term for term in query_terms(text) if is_subject(term)]


def is_subject(term: str) -> bool:
    return term not in _ROUTINE and not (term.isdigit() and len(term) < 3)


def is_permission(sentence: str) -> bool:
    """Leave to do something holds for its moment, and must never reach another conversation."""
    return bool(_PERMISSION.search(sentence))


def is_of_the_moment(prompt: str) -> bool:
    """It leans on what is on the screen or was just said, so memory is seldom wanted."""
    return bool(_OF_THE_MOMENT.search(prompt))


def asks_for_a_fact(prompt: str) -> bool:
    """A question that memory could answer, as against a request or a call for an opinion."""
    return bool(_ASKS.search(prompt))


def asks_why(prompt: str) -> bool:
    return bool(_ASKS_WHY.search(prompt))


def is_only_a_question(sentence: str) -> bool:
    """As against a request or a reminder that is put as one: "Can you leave vendor alone?"."""
    return sentence.endswith(("?", "？")) and not _STEERS.match(sentence)


def amends(text: str) -> bool:
    """It opens by taking back what the person has just said: "Actually, make that 60"."""
    return bool(_AMENDS.match(text))


def contradicts(text: str) -> bool:
    """It opens by putting right what the agent has just said: "No, 90"."""
    return amends(text) or bool(_CONTRADICTS.match(text))


def announces_a_change(sentence: str) -> bool:
    return bool(_CHANGE.search(sentence))
