"""From bytes to text, in whichever Unicode encoding they were saved. Light: the hook imports it."""

BYTE_ORDER_MARK = "\ufeff"
_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")  # longest mark first


def decode(data: bytes, errors: str = "strict") -> str:
    return data.decode(encoding_of(data), errors).removeprefix(BYTE_ORDER_MARK)


def encoding_of(head: bytes) -> str:
    """The Unicode encoding that a file's first bytes show. UTF-8 if they show none.

    Not `json.detect_encoding`, which takes the zeros that open a truncated log for UTF-32.
    """
    for encoding in _ENCODINGS:
        if head.startswith(BYTE_ORDER_MARK.encode(encoding)):
            return encoding
    even, odd = head[0:8:2], head[1:8:2]
    if odd and all(even) and not any(odd):
        return "utf-16-le"
    if odd and all(odd) and not any(even):
        return "utf-16-be"
    return "utf-8"
