"""A log that is written a piece at a time, and that can be rotated or cut between two lines."""

import gzip
import json
import threading
from itertools import count


def line_text(key):
    return f"Café {key} opened"


class LogFile:
    """A log with a name gives it as its conversation. One without is known only by its content."""

    def __init__(self, path, conversation):
        self.path = path
        self.keys = []  # of every line written
        self.between_lines = threading.Lock()
        self._conversation = {"conversation": conversation} if conversation else {}
        self._rotations = count(1)
        path.touch()

    def write_line(self, cut=0.0, pause=lambda: None):
        """Call it with `between_lines` held. The line lands in two writes."""
        key = f"c{self.path.stem}-{len(self.keys)}"
        message = {"role": "user", "content": line_text(key), "project": "atlas"}
        line = (json.dumps(message | self._conversation, ensure_ascii=False) + "\n").encode()
        middle = int(len(line) * cut)
        with self.path.open("ab", buffering=0) as file:
            file.write(line[:middle])
            pause()
            file.write(line[middle:])
        self.keys.append(key)

    def rotate(self, *, compress):
        """Just after a line that Grove has had no time to read."""
        with self.between_lines:
            self.write_line()
            rotated = self.path.rename(f"{self.path}.{next(self._rotations)}")
            self.path.touch()
        if compress:
            draft = rotated.with_name(".draft")
            draft.write_bytes(gzip.compress(rotated.read_bytes()))
            draft.rename(f"{rotated}.gz")
            rotated.unlink()

    def cut_start(self, await_capture, *, in_place):
        """Drops lines that are stored, and adds one that is not."""
        with self.between_lines:
            for _ in range(6):
                self.write_line()
            await_capture(self.keys[-1])
            kept = self.path.read_bytes().splitlines(keepends=True)[-4:]
            target = self.path if in_place else self.path.with_name(".draft")
            target.write_bytes(b"".join(kept))
            target.rename(self.path)
            self.write_line()
