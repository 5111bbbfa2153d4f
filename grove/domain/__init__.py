"""Records, links, changes, receipts, the ontology and the fold. No I/O and no clock."""
