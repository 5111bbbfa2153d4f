"""The names of the Parquet files that hold a document's tables."""

import re
from hashlib import blake2b
from pathlib import Path


def table_file(tables: Path, conversation: str, sheet: str, content_hash: str) -> Path:
    parts = (_prefix(conversation), _file_safe(sheet), content_hash[:16])
    return tables / f"{'-'.join(filter(None, parts))}.parquet"


def table_files(tables: Path, conversation: str) -> list[Path]:
    """Every table kept for a conversation, those of the document's earlier versions too."""
    return sorted(tables.glob(f"{_prefix(conversation)}-*.parquet*"))


def _prefix(conversation: str) -> str:
    # The hash keeps apart two names that are spelled alike once they are made safe.
    name_hash = blake2b(conversation.encode(errors="replace"), digest_size=6).hexdigest()
    return f"{_file_safe(conversation)}-{name_hash}"


def _file_safe(name: str) -> str:
    return re.sub(r"\W+", "_", name).encode()[:80].decode(errors="ignore")
