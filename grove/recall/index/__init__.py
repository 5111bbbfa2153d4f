"""The index that ranking reads: kept in the store as segments, and opened in this process."""
