"""`grove setup`: from nothing to connected agents, a running daemon and a read history."""
