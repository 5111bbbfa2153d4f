"""Providers' credentials, found by Kingfisher's rules. Only its offline scanner is used."""

import os
import re
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from grove.core.redaction.secret_rules import replace_spans

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

# A machine-made credential has a long unbroken run. Text without one need not load the rules.
_OPAQUE = re.compile(
    r"[A-Za-z0-9]{16}|(?<![\w-])(?=[\w-]{20})[\w-]*?(?:[A-Za-z]\d|\d[A-Za-z])", re.ASCII
)
# These report a whole address or file. Grove's own rules take just the secret out of it.
_TOO_WIDE = frozenset(
    {"betterleaks.generic-credential-uri", "betterleaks.mongodb-connection-string"}
)
# A few rules are slower than linear, so a long text is scanned a window at a time.
_SHORT = 200  # characters
_WINDOW = 2**15
_OVERLAP = 2**12

_loading = threading.Lock()
_scanner: "Scanner | None" = None


def load_catalog() -> "Scanner":
    """Loads the rules, once. A daemon calls this early so that no line waits for it."""
    global _scanner
    with _loading:
        if _scanner is None:
            from kingfisher_sdk import Rules, Scanner

            _scanner = Scanner(Rules(cache_dir=_cache_folder()), base64=False)
        return _scanner


def without_catalogued_secrets(text: str) -> str:
    # On a long text, the scan itself is quicker than this look.
    if (_scanner is None or len(text) < _SHORT) and not _OPAQUE.search(text):
        return text
    scanner, data = _scanner or load_catalog(), text.encode()
    spans = [
        (at + finding.location["start_offset"], at + finding.location["end_offset"])
        for at in range(0, len(data), _WINDOW)
        for finding in scanner.scan(data[at : at + _WINDOW + _OVERLAP])
        if finding.visible and finding.rule_id not in _TOO_WIDE and _OPAQUE.search(finding.secret)
    ]
    if not spans:
        return text
    # The scanner counts bytes, and Latin-1 has one character for each.
    return replace_spans(data.decode("latin-1"), spans).encode("latin-1").decode(errors="replace")


def _cache_folder() -> Path | None:
    """Compiling takes seconds, and its result belongs to the installation, as bytecode does.

    None leaves the choice to Kingfisher: its own setting, else the user's cache folder.
    """
    package = Path(__file__).parent
    if "KF_RULE_CACHE_DIR" in os.environ or not os.access(package, os.W_OK):
        return None
    return package / "__pycache__" / "secret-rules"
