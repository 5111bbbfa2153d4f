"""What the hook volunteers around a tool call: before an edit, and after a failure."""
