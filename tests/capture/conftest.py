from tests.support.isolation import SHARED

# Real logs are an extra check. The other files test every reader on invented ones.
collect_ignore = [] if (SHARED / "logs" / "expected.json").exists() else ["test_shared_logs.py"]
