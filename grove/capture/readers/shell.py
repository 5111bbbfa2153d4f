"""What a shell command and its output prove: commits, pull requests, remotes and prompts."""

import re
from itertools import islice

from grove.core.redaction.text import redact, without_long_spans
from grove.core.turn_details import Commit
from grove.local.places import remote_locator

_GIT = r"\bgit(?: -[Cc] \S++| --[\w-]++(?:=\S++)?)*+ "
_MAKES_A_COMMIT = re.compile(rf"{_GIT}(?:commit|cherry-pick|revert)\b")
_NAMES_A_REMOTE = re.compile(rf"{_GIT}(?:push|pull|fetch|remote|config)\b")
_PRINTS_ONE_URL = re.compile(rf"{_GIT}(?:remote get-url|config (?:--get )?remote\.\S+\.url)")
_NEW_REPOSITORY = re.compile(rf"{_GIT}(?:init|clone)\b")
_CHANGES_FOLDER = re.compile(r"\bcd |\bgit -C ")
_OPENS_A_REQUEST = re.compile(r"\b(?:gh pr|glab mr) create\b")

_COMMITTED = re.compile(r"^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.*)", re.MULTILINE)
_MESSAGE = re.compile(
    r""" (?:-a?m|--message)[ =]?(?:"\$\(cat <<-? ?\S+\n\s*(.+)|"([^"\n]+)|'([^'\n]+))"""
)
_ONE_LINE_LOG = re.compile(r"^([0-9a-f]{7,40}) (?:\([^)\n]*+\) )?(.+)", re.MULTILINE)
_SHORTENED = re.compile(r"^ok\W{1,4}([0-9a-f]{7,40})\s*$", re.MULTILINE)  # by an output filter
_REQUEST_URL = re.compile(r"https?://[\w.:-]++/[\w./-]+?/(?:pull|merge_requests)/\d++")
_REMOTE_LINE = re.compile(r"^(?:To|From) (\S++)\s*?$|^origin\t(\S++) \(", re.MULTILINE)
_BARE_URL = re.compile(r"^((?:\w++://|[\w-]++@)\S++)\s*?$", re.MULTILINE)
_USER_IN_URL = re.compile(r"^(https?://)[^/]*@")
_RUNS_AN_AGENT = re.compile(
    r"(?<![\w.-])(?:claude|codex|gemini|opencode|copilot|pi|cursor-agent|aider|cline|qwen|amp"
    r"|send-keys|workmux)(?:\.exe)?[ \t\n]"
)
# A quotation may lie inside another, as in: tmux new 'claude "..."'
_QUOTED = re.compile(
    r"""(?=[\s=]\$?(?:"((?!\$\()(?:[^"\\]|\\.)*+)"|'((?:[^']|'\\'')*+)'|\\"(.*?)\\")"""
    r"""|<<-? ?["']?(\w++)["']?[^\n]*+\n(.{0,2000}))""",
    re.DOTALL,
)
_LONGEST_COMMAND = 50_000
_PROMPT_OPENING = 320
_MOST_PROMPTS = 8
_MOST_FOUND = 20


def commits_made(command: str, output: str) -> tuple[Commit, ...]:
    if "git " not in command or not (made := _MAKES_A_COMMIT.search(command)):
        return ()
    if _is_in_a_scratch_repository(command):
        return ()
    found = _COMMITTED.findall(output) or _found_by_subject(command[made.end() :], output)
    return tuple(
        Commit(hash=hash, subject=subject.strip()) for hash, subject in found[:_MOST_FOUND]
    )


def pull_requests_opened(command: str, output: str) -> tuple[str, ...]:
    return pull_request_urls(output) if _OPENS_A_REQUEST.search(command) else ()


def pull_request_urls(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_REQUEST_URL.findall(text)))[:_MOST_FOUND]


def remotes_named(command: str, output: str) -> tuple[str, ...]:
    if "git " not in command or not _NAMES_A_REMOTE.search(command):
        return ()
    if _is_in_a_scratch_repository(command):
        return ()
    urls = [pushed or listed for pushed, listed in _REMOTE_LINE.findall(output)]
    if _PRINTS_ONE_URL.search(command):
        urls += _BARE_URL.findall(output)
    remotes = dict.fromkeys(without_login(url) for url in urls if remote_locator(url))
    return tuple(remotes)[:_MOST_FOUND]


def prompts_given(command: str) -> tuple[str, ...]:
    """How each text opens that a command may have given to an agent program."""
    if not _RUNS_AN_AGENT.search(f"{command} "):
        return ()
    public = without_long_spans(command[:_LONGEST_COMMAND])
    prompts = []
    for quoted in islice(_QUOTED.finditer(public), _MOST_FOUND):
        here_document = (quoted[5] or "").partition(f"\n{quoted[4]}")[0]
        text = (quoted[1] or quoted[2] or quoted[3] or here_document).strip()
        if text[:1].isalnum() or text.startswith(("/", "#")):
            prompts.append(opening_of(text))
    return tuple(dict.fromkeys(prompts))[:_MOST_PROMPTS]


def opening_of(prompt: str) -> str:
    """Redacted first, so that no secret is cut in half."""
    return redact(prompt)[:_PROMPT_OPENING]


def without_login(remote: str) -> str:
    """A git remote can carry a token. Without it, it still names the repository."""
    return _USER_IN_URL.sub(r"\1", remote)


def _found_by_subject(arguments: str, output: str) -> list[tuple[str, str]]:
    """A quiet commit prints nothing, but agents like to follow it with `git log`."""
    message = _MESSAGE.search(arguments)
    subject = "".join(message.groups("")).strip() if message else ""
    logged = [line for line in _ONE_LINE_LOG.findall(output) if line[1].strip() == subject]
    return logged[:1] or [(hash, subject) for hash in _SHORTENED.findall(output)]


def _is_in_a_scratch_repository(command: str) -> bool:
    return bool(_NEW_REPOSITORY.search(command) and _CHANGES_FOLDER.search(command))
