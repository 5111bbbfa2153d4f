"""Claude.ai's data export. A record is one conversation."""

from grove.capture.readers.base import Reader, Role
from grove.capture.readers.identity import digest
from grove.capture.readers.tools import Call
from grove.capture.readers.values import Json, as_name, as_objects, as_text, text_of

_ROLES: dict[str, Role] = {"human": "human", "assistant": "agent"}


class ClaudeAiReader(Reader):
    """Reads each conversation of a Claude.ai export."""

    format = "claude-ai"
    written_live = False

    @staticmethod
    def claims(record: Json) -> bool:
        return isinstance(record.get("chat_messages"), list)

    def read(self, record: Json) -> None:
        if not self.claims(record):
            self.complain("The conversation has no chat_messages.")
            return
        self.begin(record.get("uuid"), record.get("created_at"))
        for index, message in enumerate(as_objects(record["chat_messages"])):
            if role := _ROLES.get(as_text(message.get("sender"))):
                self._read_message(message, role, index)

    def _read_message(self, message: Json, role: Role, index: int) -> None:
        self.set_time(message.get("created_at"))
        blocks = as_objects(message.get("content"))
        # `text` repeats the blocks, and can have thinking and placeholders for tools mixed in.
        only_text = all(block.get("type") == "text" for block in blocks)
        text = text_of(blocks) or (as_text(message.get("text")) if only_text else "")
        own = as_name(message.get("uuid")) or digest(index, text)
        id = digest(self.format, self.conversation(text, self.at), own)
        for number, (call, result) in enumerate(_tool_work(message, blocks)):
            self.report_tool(digest(id, number), call, result)
        self.say(id, role, text)


def _tool_work(message: Json, blocks: list[Json]) -> list[tuple[Call, str]]:
    """Attachments, which are documents and not speech, and each call with its result."""
    work = [
        (Call("", "attachment", as_text(attachment.get("file_name"))), content)
        for attachment in as_objects(message.get("attachments"))
        if (content := as_text(attachment.get("extracted_content")))
    ]
    calls = [block for block in blocks if block.get("type") == "tool_use"]
    results = [block for block in blocks if block.get("type") == "tool_result"]
    for call, result in zip(calls, results, strict=False):
        asked = Call("", as_text(call.get("name")), call.get("input"))
        work.append((asked, text_of(result.get("content"))))
    return work
