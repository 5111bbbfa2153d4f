import pytest

from tests.capture.log_samples import read, write
from tests.support.isolation import SHARED

# Real logs are an extra check. The other files test every reader on invented ones.
collect_ignore = [] if (SHARED / "logs" / "expected.json").exists() else ["test_shared_logs.py"]


@pytest.fixture
def messages(tmp_path):
    def messages(*records):
        tail = read(write(tmp_path / "log.jsonl", records))
        assert tail.broken == []
        return tail.messages

    return messages
