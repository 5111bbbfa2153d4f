"""ChatGPT's data export. A record is one conversation, as a tree of messages."""

from collections.abc import Iterator

from grove.capture.readers.base import Reader, Role
from grove.capture.readers.identity import digest
from grove.capture.readers.values import Json, as_name, as_object, as_text, as_time, text_of

_ROLES: dict[str, Role] = {"user": "human", "assistant": "agent"}
_SPEECH = ("text", "multimodal_text")


class ChatGptReader(Reader):
    """Reads each conversation of a ChatGPT export."""

    format = "chatgpt"
    written_live = False

    @staticmethod
    def claims(record: Json) -> bool:
        tree = isinstance(record.get("mapping"), dict)
        return tree and ("current_node" in record or "create_time" in record or "title" in record)

    def read(self, record: Json) -> None:
        if not isinstance(record.get("mapping"), dict):
            self.complain("The conversation has no mapping of messages.")
            return
        self.begin(record.get("id") or record.get("conversation_id"))
        self.at = as_time(record.get("create_time"), self.zone)
        for key, node in _walk(record["mapping"]):
            message = as_object(node.get("message"))
            self.at = as_time(message.get("create_time"), self.zone) or self.at
            role = _ROLES.get(as_text(as_object(message.get("author")).get("role")))
            if role and (text := _speech(message)):
                self.say(digest(self.format, self.conversation(text, self.at), key), role, text)


def _speech(message: Json) -> str:
    content = as_object(message.get("content"))
    hidden = as_object(message.get("metadata")).get("is_visually_hidden_from_conversation")
    if hidden or message.get("recipient") not in ("all", None):
        return ""
    return text_of(content.get("parts")) if content.get("content_type") in _SPEECH else ""


def _walk(mapping: Json) -> Iterator[tuple[str, Json]]:
    """Every node once, a parent before its children. Edits and regenerations are siblings."""
    nodes = {key: as_object(node) for key, node in mapping.items()}
    below: dict[str, list[str]] = {}
    for key, node in nodes.items():
        parent = as_name(node.get("parent"))
        below.setdefault(parent if parent in nodes else "", []).append(key)
    # Below the roots lies every node, so that one in a loop of links is not lost.
    stack = [*reversed(nodes), *reversed(below.get("", []))]
    while stack:
        if (found := nodes.pop(key := stack.pop(), None)) is not None:
            yield key, found
            listed = found.get("children")
            children = list(map(as_name, listed)) if isinstance(listed, list) else []
            stack += reversed(children + below.get(key, []))
