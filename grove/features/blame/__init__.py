"""From a file or a line to the edits that wrote it, and the reasons for them."""
