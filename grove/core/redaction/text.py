"""What is taken out of text before Grove stores it, logs it or sends it anywhere."""

import re
from functools import cache

from grove.core.redaction.secret_catalog import without_catalogued_secrets
from grove.core.redaction.secret_rules import without_private_keys, without_shaped_secrets

ECHO_TAG = "grove-memory"

_PRIVATE_TAG = re.compile(r"<(/?)private[ \t]{0,8}>", re.IGNORECASE)
_END_OF_A_NAME = re.compile(r"(?:\w|::)\Z", re.ASCII)
_REST_OF_LINE = re.compile(r"[ \t]*+\r?\n")
_MOST_PASSES = 5


def redact(text: str) -> str:
    """Valid Unicode with no `<private>` span, and `[REDACTED]` in place of each secret."""
    return without_secrets(without_long_spans(text))


def without_long_spans(text: str) -> str:
    """The part of `redact` that must see the whole text, because what it removes spans lines."""
    return without_private_keys(PrivateSpans().public_part(valid_unicode(text)))


def without_secrets(text: str) -> str:
    """The part of `redact` that can work on any run of whole lines."""
    # Removing one secret can uncover its neighbour, so go on until nothing changes.
    for _ in range(_MOST_PASSES):
        cleaned = without_catalogued_secrets(without_shaped_secrets(text))
        if cleaned == text:
            break
        text = cleaned
    return text


class PrivateSpans:
    """Removes `<private>` spans from a text that may come in pieces, such as pages or cells."""

    def __init__(self) -> None:
        self._depth = 0

    def public_part(self, piece: str) -> str:
        if "<" not in piece:
            return "" if self._depth else piece
        kept: list[str] = []
        kept_to = 0
        for tag in self._span_tags(piece):
            if not tag[1]:
                if not self._depth:
                    kept.append(piece[kept_to : tag.start()])
                self._depth += 1
            elif self._depth:
                self._depth -= 1
                kept_to = tag.end()
        return _joined(kept if self._depth else [*kept, piece[kept_to:]])

    def _span_tags(self, piece: str) -> list[re.Match[str]]:
        """Leaves out what looks like code, unless a closing tag needs it as its partner."""
        tags = list(_PRIVATE_TAG.finditer(piece))
        sure = [tag for tag in tags if tag[1] or not _is_code(tag)]
        closing = sum(bool(tag[1]) for tag in sure)
        opening = self._depth + len(sure) - closing
        return tags if closing > opening else sure


def _is_code(tag: re.Match[str]) -> bool:
    """A type's argument, as in `Rsa<Private>`, or the tag itself between backticks."""
    before = tag.string[max(0, tag.start() - 2) : tag.start()]
    after = tag.string[tag.end() : tag.end() + 1]
    if before.endswith("`") and after == "`":
        return True
    follows_a_name = bool(_END_OF_A_NAME.search(before))
    return tag[0] == "<Private>" and follows_a_name and not after.isalnum()


def valid_unicode(text: str) -> str:
    """Replaces what a store refuses: NULs and lone surrogates."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", "\ufffd")


def without_echo(text: str) -> str:
    """Removes Grove's own output, and keeps the rest."""
    return without_element(text, ECHO_TAG)


def without_element(text: str, name: str) -> str:
    """Removes each `<name>...</name>`. A tag with no partner is a mention, and stays."""
    if "<" not in text or f"</{name}>" not in text:
        return text
    kept: list[str] = []
    kept_to = 0
    start: int | None = None
    opens_a_block = False
    for tag in _tags(name).finditer(text):
        if tag[0][1] != "/":
            # A tag that ends its line opens a block, and later ones are quoted inside it.
            if not opens_a_block:
                start, opens_a_block = tag.start(), bool(_REST_OF_LINE.match(text, tag.end()))
        elif start is not None:
            kept.append(text[kept_to:start])
            kept_to, start, opens_a_block = tag.end(), None, False
    return _joined([*kept, text[kept_to:]])


@cache
def _tags(name: str) -> re.Pattern[str]:
    return re.compile(rf"<(?:/{name}|{name}(?:\s[^<>]*+)?)>")


def _joined(pieces: list[str]) -> str:
    """Keeps the two sides of a removed span from running into one word."""
    joined: list[str] = []
    for piece in filter(None, pieces):
        if joined and not (joined[-1][-1].isspace() or piece[0].isspace()):
            joined.append(" ")
        joined.append(piece)
    return "".join(joined)
