"""Signs in a sentence's wording that it will matter later, or that it is only for now.

Training gives each its weight. The plainest signs are listed in several languages, since the
default embedding reads only English.
"""

import math
import re
from collections.abc import Mapping
from functools import lru_cache

from grove.core.terms import query_terms

_PATTERNS = {
    "always": r"\b(?:always|never|siempre|nunca|jam[aá]s|immer|niemals|toujours|jamais|sempre"
    r"|всегда|никогда)\b|总是|永远|必须|必ず|絶対|常に|항상|절대",
    "opens as a rule": r"^\W*(?:(?:please|pls|and|also|we|you|should|must)\W+)*(?:always|never"
    r"|from now on|going forward|decision|rule|remember|siempre|nunca|immer|всегда|никогда)\b"
    r"(?! mind)",
    "from now on": r"\b(?:from now on|going forward|in (?:the )?future|next time|long.term"
    r"|eventually|a partir de (?:ahora|agora)|ab (?:jetzt|sofort)|désormais|dorénavant|впредь)\b"
    r"|以后|今后|今後|앞으로",
    "each time": r"\b(?:every|each|whenever|anything|everywhere|any(?:time| time)|by default)\b",
    "around an act": r"\b(?:before|after|when|once|until) (?:you|we|each|every|any"
    r"|pushing|committing|merging|done)\b",
    "decided": r"\b(?:decid\w+|decision|décidé|entschieden|chose|agreed?|settled on|go(?:ing)? with"
    r"|stick (?:with|to)|standardi[sz]e|adopt|решили)\b|决定|決め",
    "changed": r"\b(?:no longer|any ?more|deprecat\w+|retired|obsolete|legacy|get rid of|renamed?"
    r"|(?:moved?|switch(?:ed)?|migrated?) (?:to|from)|replaced? (?:by|with)"
    r"|we (?:dropped|removed))\b",
    "prefers": r"\b(?:prefer\w*|prefiero|préfère|bevorzuge|rather|i (?:like|love|hate)"
    r"|(?:don.?t|do not) (?:like|want))\b",
    "not needed": r"\b(?:(?:don.?t|do not)(?: think we)? need|no need|not needed)\b",
    "forbids": r"(?:^|[,;:(] ?|\b(?:and|but|please|pls|so) )"
    r"(?:don.?t|do not|never|stop|avoid|no \w+)\b|不要|禁止",
    "must": r"\b(?:must|has to|have to|required?|mandatory|muss|müssen|debe|doit"
    r"|il faut|должн\w+)\b",
    "should": r"\bshould(?:n.?t)?\b",
    "we should": r"\bwe (?:should|need to|want|can|will|are going to)\b",
    "we do": r"\b(?:we|i) (?:only |also |already |currently )?(?:use|keep|call|run|deploy|store"
    r"|track|support|follow|don.?t (?:use|have|support))\b|\bour\b",
    "ensure": r"\b(?:make sure|ensure|remember|keep in mind|have in mind|note that|fyi"
    r"|forget)\b",
    "as told": r"\b(?:i (?:said|told you)|how many times|on purpose|intentional\w*|yourself)\b",
    "instead": r"\b(?:instead|rather than|in favou?r of|statt|en vez de|au lieu|вместо)\b|, not \b",
    "reason": r"\b(?:because|since|so that|otherwise|given that|porque|weil|parce que|потому)\b",
    "consistent": r"\b(?:consisten\w+|convention|standard\w*|pattern|align\w*|same way|follow"
    r"|source of truth|polic(?:y|ies)|rule|backwards?.compat\w+)\b",
    "only": r"\bonly\b",
    "use": r"\b(?:use|using)\b",
    "also": r"\b(?:also|as well|too)\b",
    "lets": r"\blet.?s\b",
    "right?": r"\b(?:right|yeah|no|correct)\?",
    "question": r"[?？]\s*$",
    "inquiry": r"^\W*(?:(?:ok\w*|so|and|but|also|hmm+|q|question)\W+)*"
    r"(?:wh(?:at|y|ere|ich|en|o)|how|is|are|does|did|do (?:we|you)|has|have|was|would|will)\b",
    "opens with a task": r"^\W*(?:please )?(?:explain|compare|summari[sz]e|write|draft|put|make"
    r"|give|show|find|tell|tidy|fix|add|create|implement|look|send|get|list|move|generate"
    r"|prepare)\b",
    "a figure is set": r"\b(?:is|are|at|of|above|below|under|over|to) [$€£]?\d[\d.,]* ?\w",
    "request": r"\b(?:can|could|would) (?:you|we)\b",
    "looks": r"\b(?:check|review|look|investigate|explain|show me|tell me|summari[sz]e|debug)\b",
    "points": r"\b(?:this|these|that one|those|here|above)\b",
    "for now": r"\b(?:for now|right now|this time|today|yet|still|again|just now|currently"
    r"|first)\b",
    "broken": r"\b(?:errors?|fail\w*|bug\w*|broken?|crash\w*|issues?|wrong|fix|not work\w*"
    r"|doesn.?t work)\b",
    "reports": r"\bi(?:.?ve|.?m| have| am)? (?:just |still )?(?:got|get|see|seeing|saw|ran|run"
    r"|tried|merged|did|pushed|added|noticed)\b",
    "hedges": r"\b(?:maybe|perhaps|wonder\w*|not sure|i guess|might|probably)\b",
    "thinks": r"\bi (?:think|feel|believe|would|want)\b|\bi.?d\b",
    "screen": r"\b(?:button|modal|page|tab|header|screen|display\w*|colou?r|logo"
    r"|icon|click\w*)\b",
    "number": r"#\d+|\b\d+\b",
    "link": r"https?://|(?:^|\s)[@~]?/?[\w.-]+/[\w./-]+",
    "identifier": r"(?-i:\b[a-z]{2,}[A-Z][a-z]|(?:[A-Z][a-z]+){3})|\w\(\)",
}
_CUES = {name: re.compile(pattern, re.IGNORECASE) for name, pattern in _PATTERNS.items()}


@lru_cache(maxsize=4_096)
def cues_of(sentence: str, in_turn: int) -> Mapping[str, float]:
    """`in_turn` is the number of sentences in the sentence's turn."""
    cues = {name: 1.0 for name, pattern in _CUES.items() if pattern.search(sentence)}
    terms = len(query_terms(sentence))
    cues["terms"] = math.log1p(min(terms, 20)) - 1.5
    cues["few terms"] = float(terms < 2)
    cues["long turn"] = math.log(min(in_turn, 12))
    return cues
