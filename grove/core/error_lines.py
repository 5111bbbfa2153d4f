"""The lines of a command's output that say what went wrong, in a form that will recur."""

import re

from grove.core.turns import Turn

_RESULT = "\n→ "  # between a call and its result, in a tool turn
_GAP = re.compile(r".*\n\[…\]\n.*")  # with the lines that clipping cut
_CUE = re.compile(
    r"error|exception|fatal|panic|\bfail|\berr\b|cannot|can't|could ?n[o']t|unable to|not found"
    r"|no such|no module|no matches|denied|refused|unrecognized|unknown|invalid|missing|undefined"
    r"|unexpected|unmatched|conflict|timed out|already (?:exists|in use)|not (?:set|installed)"
    r"|is not (?:a|rec|run|def)|required|must be|^[×✖✗✘] ",
    re.IGNORECASE,
)
# Any failure of that program gives these, or they are code, an echo or a test that passed.
_SAYS_NOTHING = re.compile(
    r"exit(?:ed)?(?: with)? (?:code|status)|\b\d+ (?:fail|error|problem|test)|some \w+ were"
    r"|failed to push|\*\*\* \[|aborting due|could not compile|tool_use_error|complete log"
    r"|(?:command|task|job|build|step|tests?) failed\W*$"
    r"|command failed with|^(?:[$>+✓]|\(pass\)|[\d ]+[|│:]|at |raise |throw |File \")|\bwarning:",
    re.IGNORECASE,
)
_COLOUR = re.compile(r"\x1b\[[\d;]{0,40}[mK]")
_FOLDERS = re.compile(r"(?<![\w.@~/\\-])(?:[A-Za-z]:)?[/\\](?:[\w.@-]++[/\\])++")
_PASSING = re.compile(  # places in a file, times, addresses and ids
    r"(?<=\.[a-z]{2}):\d+|(?<=\.[a-z]{3}):\d+|:\d+:\d+|\(\d+,\d+\)|\bline \d+|\b[\d.]++ ?m?s\b"
    r"|\d{4}-\d\d-\d\d\S*|\d\d:\d\d:\d\d\S*|\b0x\w+|\b(?=[a-f]*\d)[0-9a-f]{7,}\b|\bpid:? \d+",
    re.IGNORECASE,
)
_SHORTEST, _LONGEST = 18, 400  # characters
_FEWEST_WORDS = 3


def output_of(turn: Turn) -> str:
    return _GAP.sub("", turn.text.partition(_RESULT)[2])


def error_lines(output: str) -> list[str]:
    """In order, each once."""
    found = []
    for raw in _COLOUR.sub("", output).splitlines():
        line = " ".join(raw[:_LONGEST].split())
        if _CUE.search(line) and not _SAYS_NOTHING.search(line):
            line = _PASSING.sub("#", _FOLDERS.sub("/", line))
            if len(line) >= _SHORTEST and len(line.split()) >= _FEWEST_WORDS:
                found.append(line)
    return list(dict.fromkeys(found))
