"""Recognises a person's request that a conversation be left out of memory.

Each phrase must end where a clause does, so that "don't save this file" is no such request.
"""

import re

_CLAUSE_START = r"(?:^|(?<=[.!?:;,(\[—–¡。！、，*-]))[ \t]*"
_CLAUSE_END = (
    r"(?=[ \t*]*(?:$|[.!?:;…—–)\]。！：，、]|- |,(?! (?:just|only|but)\b)|(?<= )(?:I|we|we['’]re)\b"
    r"|,? but (?!show|print|display|run|just|only)))"
)
_THIS = (
    r"(?:(?:any(?:thing)? (?:of|from|in) )?(?:this|that|our)"
    r"(?: (?:one|bit|part|next (?:bit|part)|conversation|chat|session|thread|discussion"
    r"|info|information|message|exchange))?"
    r"|the following|what follows|what I(?:['’]m| am) about to (?:say|tell you)"
    r"|what I (?:just )?(?:said|told you))"
)
_MEMORY = r"(?:your |the |long-term )*(?:memory|memories|notes|grove)"
_DO_NOT = r"(?:don['’]?t|do not|never|rather you (?:didn['’]?t|not)|no need to)"
_POLITELY = r"(?: anywhere)?(?:,? (?:please|ok(?:ay)?|thanks))?"

_REQUESTS = [
    rf"\b{_DO_NOT} (?:save|remember|store|record|memori[sz]e|retain) {_THIS}"
    rf"(?: (?:to|in) {_MEMORY})?{_POLITELY}",
    rf"\b{_DO_NOT} (?:add|put|keep|write|commit|log) {_THIS} (?:to|in|into) {_MEMORY}{_POLITELY}",
    rf"\b{_DO_NOT} (?:write|note) {_THIS} down{_POLITELY}",
    rf"\b{_DO_NOT} (?:make|keep|take) (?:a |any )?(?:notes?|records?) of {_THIS}{_POLITELY}",
    rf"\b{_DO_NOT} (?:remember|memori[sz]e) it{_POLITELY}",
    rf"\b{_DO_NOT} (?:save|store|keep|put) it (?:to|in|into) (?:your memory|grove){_POLITELY}",
    rf"\b{_DO_NOT} log (?:this|our) (?:conversation|chat|discussion){_POLITELY}",
    rf"\b{_THIS}(?: is|['’]s) (?:private|personal|sensitive)[.,;]? (?:so |please )*"
    rf"{_DO_NOT} (?:save|store|keep|record|log) it{_POLITELY}",
    rf"{_CLAUSE_START}(?:please )?forget (?:that )?I (?:ever )?told you(?: this| that)?{_POLITELY}",
    rf"\b(?:keep|leave) {_THIS} (?:out of {_MEMORY}|off[ -]the[ -]record|confidential"
    rf"|between (?:us|ourselves|you and me)){_POLITELY}",
    rf"\b{_THIS}(?: is|['’]s| stays| remains)(?: all| strictly)? "
    r"(?:off[ -]the[ -]record|confidential|between (?:us|you and me)"
    r"|not to be (?:saved|remembered))",
    rf"{_CLAUSE_START}(?:strictly |just |speaking )?"
    r"(?:off[ -]the[ -]record|not for the record|between you and me)(?: please| here| now)?",
    # German, Spanish, French, Portuguese, Italian, Dutch and Russian.
    r"\b(?:speichere?|merke? dir) (?:das|dies|dieses gespräch)(?: hier)?(?: bitte)? nicht",
    rf"{_CLAUSE_START}(?:bitte )?(?:(?:das|dies) )?(?:bitte )?nicht (?:speichern|merken)",
    r"\bdas bleibt unter uns",
    r"\bno (?:guardes?|recuerdes?|memorices) (?:nada de )?(?:esto|eso|esta conversación)",
    r"\b(?:n['’]enregistre|ne (?:sauvegarde|mémorise|retien))[sz]? pas "
    r"(?:ça|ceci|cela|cette conversation)",
    r"\bnão (?:salve|guardes?|memorizes?) (?:isso|isto|esta conversa)",
    r"\bnon (?:salvare|memorizzare|ricordare) (?:questo|questa conversazione)",
    r"\b(?:sla dit niet op|onthoud dit niet)",
    r"\bне (?:сохраняй|запоминай|записывай)(?:те)? (?:это|этот разговор)",
    # Japanese and Chinese.
    r"(?:これ|この会話|この話)[はを](?:保存|記録|記憶)しないで(?:ください)?",
    r"(?:不要|别|別)(?:保存|记住|記住|记录|記錄)(?:这个|這個|这段对话|這段對話|这件事|這件事)",
]
_REQUEST = re.compile(f"(?:{'|'.join(_REQUESTS)}){_CLAUSE_END}", re.IGNORECASE | re.MULTILINE)
# Every request holds one of these. Looking for them is far quicker than trying each request.
_CLUES = (
    *("don't", "don’t", "dont", "do not", "never", "rather you", "no need to", "forget"),
    *("out of", "record", "confidential", "between", "not to be"),
    *("nicht", "unter uns", "no guarde", "no recuerde", "no memorice", " pas ", "não", "non "),
    *("niet", "не ", "しないで", "不要", "别", "別"),
)
# "I don't remember this" reports, and asks for nothing.
_SUBJECT = re.compile(r"\b(?:I|we|they)(?: \w+ly| still| just| also)? $", re.IGNORECASE)
_LONGEST_SUBJECT = 20


def asks_for_privacy(text: str) -> bool:
    """Whether the text says "Don't save this", "Off the record" or the like."""
    folded = text.casefold()
    if not any(clue in folded for clue in _CLUES):
        return False
    for request in _REQUEST.finditer(text):
        before = text[max(0, request.start() - _LONGEST_SUBJECT) : request.start()]
        if not _SUBJECT.search(before):
            return True
    return False
